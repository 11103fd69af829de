/* receiver.h: what the sender keeps of one webhook: the messages that wait, and those in flight.
 *
 * New events go one at a time, in order. Retries go beside them, and first. So a receiver that
 * fails holds up its own new events, which wait in the feed at no cost, and nobody else's.
 *
 * Each of the sender's rounds calls receiver_load, then receiver_send and receiver_conclude any
 * number of times, then receiver_save, all with one arena. */
#pragma once

#include "outbound/pool.h"
#include "store/webhooks.h"

struct receiver *receiver_new(const struct webhook *webhook);

/* None of its requests may still be in a pool. */
void receiver_free(struct receiver *receiver);

/* Gives it its webhook for this round, and returns that. If that is gone or disabled, or its
 * position is not the one that was last saved from here, the receiver is retired: it returns NULL
 * from then on, and ignores the results of its requests. */
struct webhook *receiver_attach(struct receiver *receiver, struct webhooks webhooks);

/* Whether it is retired, and has nothing in flight. */
bool receiver_has_ended(const struct receiver *receiver);

/* Reads what is due, and new events up to that id. */
MUST_CHECK enum status receiver_load(struct task *task, struct receiver *receiver, int64_t until);

/* Starts a request if it may. Returns when to call it again, by clock_ns; INT64_MAX if that
 * depends on a result or on the next round. */
int64_t receiver_send(const struct task *task, struct receiver *receiver,
                      struct outbound_pool *pool);

/* For any result of that pool. */
void receiver_conclude(const struct task *task, const struct outbound_result *result);

bool receiver_has_news(const struct receiver *receiver);

/* In a transaction. If that fails, what was sent in this round is sent again. */
MUST_CHECK enum status receiver_save(struct task *task, struct receiver *receiver);
