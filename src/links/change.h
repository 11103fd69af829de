/* change.h: the one way to write links and keys.
 *
 * A change is a transaction that holds the counter, so writers take turns, and what one reads
 * stays true until it commits. It keeps the history and the events, and is in force in this
 * host's shared memory before change_run returns. Every other writer waits for it, so one that a
 * request makes stores links of no more than CHANGE_COST_MAX, or a single one. */
#pragma once

#include "links/caller.h"
#include "store/event_type.h"

struct change;

/* Takes MariaDB about 5 ms. */
enum { CHANGE_COST_MAX = 400 };

/* Roughly what it takes to store the link: 3 for a usual one, and more for much text. */
size_t change_cost(const struct link *link);

typedef enum status change_work_fn(struct task *task, struct change *change, void *context);

/* Commits if work returns ST_OK. After a deadlock work is run again, so it must start from its
 * inputs. Links given to the functions below must last until this returns. */
MUST_CHECK enum status change_run(struct task *task, change_work_fn *work, void *context);

/* The next change number, and the last that anyone has taken. */
int64_t change_number(struct change *change);
int64_t change_last_number(const struct change *change);

/* Every later event has a higher id. */
int64_t change_last_event(const struct change *change);

/* Must come before a link is stored with fields that a caller has set. ST_CONFLICT, which blames
 * the field, while a host runs a release that would serve it wrongly. */
MUST_CHECK enum status change_admit(struct task *task, struct change *change,
                                    const struct link *link);

/* The next three also write the rows of further codes. links/holders.h says which codes are free.
 */

/* Stores links whose keys are free, and gives each its id. Other fields are stored as given. */
MUST_CHECK enum status change_insert(struct task *task, struct change *change,
                                     struct link *const *links, size_t count);

/* Stores link, as a new one, in place of a tombstone. */
MUST_CHECK enum status change_succeed(struct task *task, struct change *change,
                                      const struct link *tombstone, struct link *link);

/* Stores after, an altered copy of before, which was read within this change, and enters action
 * in its history. If they do not differ, nothing is written. */
MUST_CHECK enum status change_update(struct task *task, struct change *change,
                                     const struct caller *caller, const char *action,
                                     const struct link *before, struct link *after);

/* The same for an after that differs only in its health: its history and updatedAt stay as they
 * are, and there is an event only if it has broken or recovered. */
MUST_CHECK enum status change_health(struct task *task, struct change *change,
                                     const struct link *before, struct link *after);

/* Makes *after the tombstone of before that keeps only who may take its code, and stores it, also
 * in memcached. Its history becomes one entry without former values. */
MUST_CHECK enum status change_erase(struct task *task, struct change *change,
                                    const struct caller *caller, const struct link *before,
                                    bool frees_code, struct link *after);

/* Voids every cached key check. */
void change_keys(struct change *change);

/* The next change number, for rows of plans or assignments. The change poller applies those. */
int64_t change_plans(struct change *change);

/* Has the links of this change written to memcached, which a bulk load would only flood. */
void change_warm_cache(struct change *change);
