/* keys.h: API keys: issuing, revoking, and telling who holds one. */
#pragma once

#include "base/json.h"
#include "links/caller.h"
#include "store/keys.h"

enum { LABEL_MAX_BYTES = 255, TOKEN_MIN_BYTES = 10, TOKEN_MAX_BYTES = 64 };

/* Issues a key from {"owner", "role", "label"} and adds it to result, with the secret as "key".
 * A yourls_token that is not empty is adopted as the secret, and stored readably. */
MUST_CHECK enum status keys_create(struct task *task, json_object *members,
                                   struct slice yourls_token, json_object *result);

/* Adds {"items"} to result. */
MUST_CHECK enum status keys_list(struct task *task, json_object *result);

MUST_CHECK enum status keys_revoke(struct task *task, struct slice id);

/* ST_UNAUTHORIZED: no such key is in force. The answer is cached as key_cache.h says, and on the
 * event loop one that is not there is ST_NOT_FOUND. */
MUST_CHECK enum status keys_identify(struct task *task, struct slice secret, struct caller *out);
