/* backup.h: the queries that walk history and visits in pages of bounded size, and that tell a
 * restore how far an earlier one got. */
#pragma once

#include "store/days.h"
#include "store/history.h"

/* Up to limit entries that follow after, by link and then oldest first. */
MUST_CHECK enum status store_history_after(struct task *task, const struct history_entry *after,
                                           size_t limit, struct history *out);

struct link_number {
    int64_t link_id, number;
};

/* Sets each number to how many entries that link's history has. */
MUST_CHECK enum status store_history_count(struct task *task, struct link_number *links,
                                           size_t count);

/* Moves *range, which starts as all zeros, on to the next that holds at most limit days of links.
 * ST_NOT_FOUND after the last. */
MUST_CHECK enum status store_days_advance(struct task *task, size_t limit,
                                          struct rollup_range *range);

/* Sets stored[i] to whether that link has rollups for the day days[i].number. */
MUST_CHECK enum status store_days_exist(struct task *task, const struct link_number *days,
                                        size_t count, bool *stored);
