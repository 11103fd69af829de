/* visits.h: the tables of visits: all-time totals, and rollups by link and day.
 *
 * The two are independent: an imported total has no rollups, and rollups expire. */
#pragma once

#include "store/db.h"

struct visit_total {
    int64_t link_id, visits, bot_visits;
};

/* Adds to the links' totals; in a transaction. Sorts totals, in which a link may be repeated. */
MUST_CHECK enum status store_visits_add(struct task *task, struct visit_total *totals,
                                        size_t count);

/* In a transaction: records that a buffer's batch is being written. ST_CONFLICT: it has been. */
MUST_CHECK enum status store_visits_claim_batch(struct task *task, int64_t buffer_id,
                                                int64_t batch);

/* Forgets the buffers that have written nothing since then. */
MUST_CHECK enum status store_visits_forget_buffers(struct task *task, int64_t before_ms);

/* What a rollup counts. Bots appear only in their own two kinds. */
enum rollup_kind {
    ROLLUP_VISITS, /* These two have no value. */
    ROLLUP_BOTS,
    ROLLUP_HOUR, /* "00" to "23". */
    ROLLUP_BOT_HOUR,
    ROLLUP_REFERRER, /* From here on, an empty value means none or unknown. */
    ROLLUP_BROWSER,
    ROLLUP_SYSTEM,
    ROLLUP_DEVICE,
    ROLLUP_COUNTRY,
    ROLLUP_KINDS,
};

/* Stable names, as they are stored. */
const char *rollup_kind_name(enum rollup_kind kind);
MUST_CHECK bool rollup_kind_parse(struct slice name, enum rollup_kind *out);

/* A link's day keeps its most frequent referrers, and sums up the rest as ROLLUP_OTHER. */
enum { ROLLUP_REFERRERS_MAX = 50, ROLLUP_VALUE_MAX_BYTES = 255 };
#define ROLLUP_COUNT_MAX INT64_C(1000000000000)
#define ROLLUP_OTHER SLICE("(other)")

struct rollup {
    int64_t link_id;
    int64_t day; /* Since 1970, in UTC. */
    enum rollup_kind kind;
    struct slice value;
    int64_t count;
};

struct rollups {
    struct rollup *items;
    size_t count;
};

/* Sorts by link, day, kind and value, and sums up those that agree in all four. */
void rollups_merge(struct rollups *rollups);

/* Takes those of that kind from the start of rest. */
struct rollups rollups_take_kind(struct rollups *rest, enum rollup_kind kind);

/* The same for a kind without values: its count, or 0. */
int64_t rollups_take_count(struct rollups *rest, enum rollup_kind kind);

/* Sorts the values of one kind by count, and sums up all but the first as a final ROLLUP_OTHER. */
void rollups_keep_largest(struct rollups *rollups, size_t most);

/* Adds to what is stored; in a transaction. They may come in any order, and repeat.
 * ST_INVALID: a value is too long or not printable, or a day or count is out of range. */
MUST_CHECK enum status store_rollups_add(struct task *task, const struct rollup *rollups,
                                         size_t count);

/* Both ends are included. */
struct rollup_range {
    int64_t first_link_id, last_link_id;
    int64_t first_day, last_day;
};

enum { ROLLUP_LAST_DAY = 2932896 }; /* 9999-12-31 */

/* In the task's arena, and in the order of rollups_merge. */
MUST_CHECK enum status store_rollups_read(struct task *task, struct rollup_range range,
                                          struct rollups *out);

/* Each does a bounded part of the work, and sets *more if some may be left. The first removes
 * the hours of the days before that one, the second all of their rollups. */
MUST_CHECK enum status store_rollups_drop_hours(struct task *task, int64_t day, bool *more);
MUST_CHECK enum status store_rollups_drop_days(struct task *task, int64_t day, bool *more);
