/* key.h: what tells one bucket from another: its rule, and whom or what it counts.
 *
 * A key is small, the same on every host, and fit to be shown: a secret, or a text that is too
 * long or not printable, is held as a fingerprint. */
#pragma once

#include "config/limits.h"

enum { BUCKET_KEY_MAX_BYTES = 38 };

struct bucket_key {
    uint64_t rule_id;
    uint8_t form; /* How to read the bytes. */
    uint8_t len;
    char bytes[BUCKET_KEY_MAX_BYTES];
};

/* An empty text gives the rule's one common bucket. */
struct bucket_key bucket_key_text(const struct limit_rule *rule, struct slice text);
struct bucket_key bucket_key_secret(const struct limit_rule *rule, struct slice secret);

/* An IPv6 address stands for its network of the rule's ipv6_prefix. */
struct bucket_key bucket_key_address(const struct limit_rule *rule, struct address address);

/* A link and, unless that is NULL, one of its visitors. */
struct bucket_key bucket_key_link(const struct limit_rule *rule, int64_t link_id,
                                  const struct address *visitor);

/* The bytes that count, for a hash. */
static inline struct slice bucket_key_bytes(const struct bucket_key *key)
{
    return (struct slice){ (const char *)key, offsetof(struct bucket_key, bytes) + key->len };
}

/* "user-7", "192.0.2.1", "2001:db8::/64", "#" and a fingerprint, or "link 12 from 192.0.2.1". */
struct slice bucket_key_show(const struct bucket_key *key, struct arena *arena);

/* Whether text is what key shows, or the text, secret or address that it was made from. */
bool bucket_key_answers_to(const struct limit_rule *rule, const struct bucket_key *key,
                           struct slice text, struct arena *arena);
