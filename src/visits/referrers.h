/* referrers.h: the names of recent referrers, in shared memory, so that a visit can be counted
 * under a hash of its own. Nothing takes a lock: a name is hashed again when it is read, so one
 * that is torn, or has given way to others, merely becomes ROLLUP_OTHER. */
#pragma once

#include "base/hash.h"
#include "visits/visit.h"

enum { REFERRER_NAMES = 4096, REFERRER_WAYS = 8 };

struct referrers {
    _Atomic uint32_t clock; /* Ticks for each new name. */
    struct referrer_name {
        _Atomic uint32_t used_at;
        struct referrer referrer;
    } names[REFERRER_NAMES + REFERRER_WAYS];
};

/* Returns its hash under secret, which is never 0. */
uint32_t referrers_remember(struct referrers *referrers, const struct hash *secret,
                            const struct referrer *referrer);

struct referrer referrers_recall(struct referrers *referrers, const struct hash *secret,
                                 uint32_t hash);
