/* sender.h: sends the webhooks, on one of the keeper's threads, while its instance has the lease.
 *
 * It works in short rounds: read what is due, send, and store the outcomes in one transaction. What
 * was sent but not stored is sent again, by this process or another. */
#pragma once

#include "store/leases.h"

/* All zeros is one that has not begun. */
struct sender {
    struct lease lease;
    struct outbound_pool *pool;
    struct arena arena;
    struct receivers {
        struct receiver **items;
        size_t count;
    } receivers;
};

/* Returns the pause before the next round. */
int64_t sender_round(struct task *task, struct sender *sender, struct slice instance_name);

/* Waits briefly for what is in flight, and leaves the duty to another instance. */
void sender_finish(struct task *task, struct sender *sender, struct slice instance_name);
