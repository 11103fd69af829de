/* counter.h: the row that numbers all changes. */
#pragma once

#include "store/db/db.h"

struct counter {
    int64_t epoch; /* Numbers compare only within one epoch. */
    int64_t last_change;
    int64_t keys_change;
    bool has_old_index;   /* And so earlier releases may run. See store/old_index.h. */
    int64_t plans_change; /* The last to a plan or an assignment. */
    int64_t last_event;   /* See store/events.h. */
    int64_t events_after; /* The feed holds the events with higher ids. */
};

MUST_CHECK enum status store_counter_read(struct task *task, struct counter *out);

/* In a transaction: other writers wait until it ends. Those on other Galera nodes are kept out only
 * if it changes the counter. */
MUST_CHECK enum status store_counter_lock(struct task *task, struct counter *out);
void store_counter_write(struct task *task, struct counter counter);

/* For other files of store/: steps to a row that starts with these columns, and reads them. */
#define COUNTER_COLUMNS                                                       \
    "c.epoch, c.last_change, c.keys_change, c.has_old_index, c.plans_change," \
    " c.last_event, c.events_after"
enum { COUNTER_COLUMN_COUNT = 7 };
MUST_CHECK enum status store_counter_next(struct task *task, struct counter *out);

/* Raises the counter to the numbers that other tables hold, if it is behind them. */
MUST_CHECK enum status store_counter_mend(struct task *task, bool *was_behind);

/* Voids every cache by moving to an epoch above at_least, unless someone has already left
 * old_epoch. Epochs rise, so that a database restored from an earlier one gives itself away. */
MUST_CHECK enum status store_counter_renew(struct task *task, int64_t old_epoch, int64_t at_least);
