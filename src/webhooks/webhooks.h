/* webhooks.h: making, reading, editing and deleting webhooks. All of it is for a caller who manages
 * accounts, since a webhook is sent everything, and outlasts the key that made it. */
#pragma once

#include "base/json.h"
#include "links/change.h"
#include "store/webhooks.h"

/* From {"url", "events", "format", "label", "disabled"}. Adds it to result, with its secret. */
MUST_CHECK enum status webhooks_create(struct task *task, const struct caller *caller,
                                       json_object *members, json_object *result);

/* Sets those of the same members that are given. */
MUST_CHECK enum status webhooks_edit(struct task *task, const struct caller *caller,
                                     struct slice id, json_object *members, json_object *result);

/* Gives it a new secret, which result shows. */
MUST_CHECK enum status webhooks_renew_secret(struct task *task, const struct caller *caller,
                                             struct slice id, json_object *result);

MUST_CHECK enum status webhooks_get(struct task *task, const struct caller *caller, struct slice id,
                                    json_object *result);

/* Adds {"items"} to result. */
MUST_CHECK enum status webhooks_list(struct task *task, const struct caller *caller,
                                     json_object *result);

MUST_CHECK enum status webhooks_delete(struct task *task, const struct caller *caller,
                                       struct slice id);

MUST_CHECK enum status webhooks_read_one(struct task *task, const struct caller *caller,
                                         struct slice id, struct webhook *out);

/* ST_INVALID unless it could be stored. Its address is not judged. */
MUST_CHECK enum status webhooks_check(struct task *task, const struct webhook *webhook);

/* Within a change: stores a new webhook that has been checked, for the events from now on.
 * ST_CONFLICT: there are too many. */
MUST_CHECK enum status webhooks_insert(struct task *task, struct change *change,
                                       struct webhook *webhook);
