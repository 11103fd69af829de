/* days.h: the table of rollups, with a row for each link and day. It is independent of the totals
 * (store/visits.h): an imported total has no rollups, and rollups expire. */
#pragma once

#include "store/db/db.h"
#include "store/rollups.h"

/* Adds to what is stored; in a transaction. Rearranges rollups, which may repeat.
 * ST_INVALID: one is not rollup_is_valid. */
MUST_CHECK enum status store_rollups_add(struct task *task, struct rollups rollups);

/* Both ends are included. */
struct rollup_range {
    int64_t first_link_id, last_link_id;
    int64_t first_day, last_day;
};

/* In the task's arena, and in the order of rollups_merge. */
MUST_CHECK enum status store_rollups_read(struct task *task, struct rollup_range range,
                                          struct rollups *out);

/* Moves *range, which starts as all zeros, on to the next that holds at most limit days of links.
 * ST_NOT_FOUND after the last. */
MUST_CHECK enum status store_days_advance(struct task *task, size_t limit,
                                          struct rollup_range *range);

struct link_day {
    int64_t link_id, day;
    bool is_stored;
};

/* Sets is_stored of each. */
MUST_CHECK enum status store_days_find(struct task *task, struct link_day *days, size_t count);

/* Each does a bounded part of the work, and sets *more if some may be left. The first removes
 * the hours of the days before that one, the second all of their rollups. */
MUST_CHECK enum status store_rollups_drop_hours(struct task *task, int64_t day, bool *more);
MUST_CHECK enum status store_rollups_drop_days(struct task *task, int64_t day, bool *more);
