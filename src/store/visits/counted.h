/* counted.h: what an event visits.counted holds: sums, and the busiest links. */
#pragma once

#include "store/visits/totals.h"

enum { COUNTED_LINKS_MAX = 100 };

struct counted {
    int64_t visits, bot_visits;
    struct visit_total *items; /* The busiest first. */
    size_t count;
};

/* In the transaction that adds them to the totals: leaves a pending event, unless there is none. */
MUST_CHECK enum status store_counted_add(struct task *task, const struct visit_total *totals,
                                         size_t count);

/* These work on the stored form. What is damaged reads as nothing. */
struct counted counted_read(struct slice bytes, struct arena *arena);
struct slice counted_merge(struct slice a, struct slice b, struct arena *arena);
