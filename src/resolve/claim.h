/* claim.h: spends one of a link's max_visits, and gives it back if no redirect comes of it.
 *
 * A claim is stored with the visit that it spends, so it can be made again after a COMMIT whose
 * answer was lost, and be undone once only. Claims that are to be undone wait in shared memory,
 * since that is mostly found out on the event loop, or while MariaDB is away. */
#pragma once

#include <stdatomic.h>

#include "base/task.h"

struct claim {
    int64_t link_id, id, ticket;
    bool is_stored; /* Or may be. */
    bool is_repeat; /* Its form has just been let through, so this spent nothing. */
};

enum { REFUNDS_MAX = 1024 };

/* In shared memory. */
struct refunds {
    struct refund {
        _Atomic int64_t ticket; /* 0 in a free slot. It is written last. */
        _Atomic int64_t link_id, id;
    } slots[REFUNDS_MAX];
};

/* form_token is what the visitor's password form was given to tell it from others, or empty. A
 * form that is sent again within half a minute, as by a double click, is the same visit. */
struct claim claim_new(const struct task *task, int64_t link_id, struct slice form_token);

/* ST_NOT_FOUND: no visit is left. After any failure, none has been spent for good. */
MUST_CHECK enum status claim_spend(struct task *task, struct claim *claim);

/* Has the visit given back, if one was spent. It touches only shared memory. */
void claim_refund(const struct task *task, struct claim *claim);

/* Gives back the visits that are owed to a link. Call it before judging that none is left. */
MUST_CHECK enum status claims_settle(struct task *task, int64_t link_id);

/* For the keeper: does that for every link, and forgets old claims. */
void claims_tidy(struct task *task);
