/* attempt.h: one signed request to a webhook's receiver, and what its outcome means. */
#pragma once

#include "outbound/pool.h"
#include "webhooks/message.h"

/* ST_INVALID unless the URL could be sent to. A host's name is judged only when it is. */
MUST_CHECK enum status attempt_check_url(struct task *task, struct slice raw, struct url *out);

/* Counts the attempt in message->delivery. The pool gives the tag back with the result. */
void attempt_start(const struct task *task, struct outbound_pool *pool,
                   const struct webhook *webhook, struct message *message, void *tag);

/* Fills in the outcome, and the time of the next attempt. The error is in the task's arena. */
void attempt_conclude(const struct task *task, const struct outbound_result *result,
                      struct delivery *delivery);
