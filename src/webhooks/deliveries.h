/* deliveries.h: showing a webhook's deliveries, and asking the sender for one. */
#pragma once

#include "base/form.h"
#include "base/json.h"
#include "links/caller.h"

#define DELIVERY_LIST_NAMES "limit", "cursor"

/* Adds {"items", "next"} to page, the newest first. form has those names. */
MUST_CHECK enum status deliveries_list(struct task *task, const struct caller *caller,
                                       struct slice webhook_id, struct form form,
                                       json_object *page);

/* Each adds a delivery to result. */
MUST_CHECK enum status deliveries_get(struct task *task, const struct caller *caller,
                                      struct slice webhook_id, struct slice id,
                                      json_object *result);

/* These two make it due at once. ST_CONFLICT: the webhook is disabled. */
MUST_CHECK enum status deliveries_test(struct task *task, const struct caller *caller,
                                       struct slice webhook_id, json_object *result);
MUST_CHECK enum status deliveries_resend(struct task *task, const struct caller *caller,
                                         struct slice webhook_id, struct slice id,
                                         json_object *result);
