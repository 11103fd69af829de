/* leases.h: duties that one instance at a time does for all, such as sending webhooks. */
#pragma once

#include "store/db/db.h"

/* Another instance takes a duty over this long after its holder has last renewed the lease. */
enum { LEASE_MS = 5000 };

struct lease {
    const char *duty;
    struct slice holder; /* The instance's name, so that its next keeper goes on at once. */
    int64_t renew_ns, until_ns;
};

/* Whether the duty is this instance's now. It asks MariaDB once a second at most, so call it in
 * every round, and drop what is in flight when it says no. */
bool lease_hold(struct task *task, struct lease *lease);

/* Lets another instance take over without waiting. */
void lease_release(struct task *task, struct lease *lease);
