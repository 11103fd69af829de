/* keys.h: the table of API keys. To write it, go through auth/keys.h. */
#pragma once

#include "store/counter.h"

struct key {
    struct slice id; /* Public: names the key in lists. */
    struct hash digest;
    struct slice owner, role, label;
    struct slice yourls_token; /* Empty, unless the key is an adopted token. */
    int64_t created_ms, revoked_ms;
};

struct keys {
    struct key *items;
    size_t count;
};

/* Oldest first, revoked ones too. */
MUST_CHECK enum status store_keys_all(struct task *task, struct keys *out);

/* The key in force that has this digest, and the counter as it stood at that moment. out->id is
 * empty if there is none. */
MUST_CHECK enum status store_key_find(struct task *task, struct hash digest,
                                      struct counter *counter, struct key *out);

/* ST_CONFLICT: the id or the digest is taken. */
MUST_CHECK enum status store_key_insert(struct task *task, const struct key *key);

/* ST_NOT_FOUND: no such key. Revoking twice changes nothing. */
MUST_CHECK enum status store_key_revoke(struct task *task, struct slice id);
