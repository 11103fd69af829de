/* keys.h: API keys: issuing and revoking them.
 *
 * A person manages their own, within their own rights. A caller who passes
 * caller_manages_accounts manages everyone's. */
#pragma once

#include "base/json.h"
#include "links/change.h"
#include "store/keys.h"

enum {
    LABEL_MAX_BYTES = 255,
    TOKEN_MIN_BYTES = 10,
    TOKEN_MAX_BYTES = 64,
    KEY_DOMAINS_MAX = 16,
    KEY_BUCKETS_MAX = 16,
    OWN_KEYS_MAX = 100, /* In force, for one who is no admin. */
};

/* Issues a key from {"owner", "role", "label", "expireAt", "domains", "buckets"} and adds it to
 * result, with the secret as "key". A yourls_token that is not empty is adopted as the secret, and
 * stored readably. */
MUST_CHECK enum status keys_create(struct task *task, const struct caller *caller,
                                   json_object *members, struct slice yourls_token,
                                   json_object *result);

/* Adds {"items"} to result. */
MUST_CHECK enum status keys_list(struct task *task, const struct caller *caller,
                                 json_object *result);

/* Revoking twice changes nothing. */
MUST_CHECK enum status keys_revoke(struct task *task, const struct caller *caller, struct slice id);

/* Within a change. ST_CONFLICT: the id or the digest is taken, or the key has limits that a release
 * which still runs would ignore. */
MUST_CHECK enum status keys_insert(struct task *task, struct change *change, const struct key *key);

/* Within a change: lowers the owner's keys to that role. ROLE_ANONYMOUS revokes them, and so does
 * a role that would let one do more: a reader's write, or an author's see every link. */
MUST_CHECK enum status keys_lower(struct task *task, const struct caller *by, struct slice owner,
                                  enum role most);
