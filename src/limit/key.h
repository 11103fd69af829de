/* key.h: what tells one bucket from another: its rule, and whom or what it counts.
 *
 * A key is small, the same on every host, and fit to be shown: a secret, or a text that is too
 * long or not printable, is held as a fingerprint. Assignments and usage are stored under a key's
 * bytes, so the bytes that a client has must never change. */
#pragma once

#include "base/hash.h"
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

/* Two or more keys of the three kinds above as one, in which no part can be taken for another. If
 * they do not fit, long texts become fingerprints, or at last the whole does. */
struct bucket_key bucket_key_join(const struct limit_rule *rule, const struct bucket_key *parts,
                                  size_t count);

/* The fingerprint of the secret whose hash_digest that is. */
struct bucket_key bucket_key_digest(const struct limit_rule *rule, struct hash digest);

/* A network of any size; and whether a key is an address or a network, and which. */
struct bucket_key bucket_key_network(const struct limit_rule *rule, struct network network);
bool bucket_key_is_network(const struct bucket_key *key, struct network *out);

/* From what bucket_key_bytes has given. False if it is damaged. */
MUST_CHECK bool bucket_key_from_bytes(struct slice bytes, struct bucket_key *out);

/* A link and, unless that is NULL, one of its visitors. */
struct bucket_key bucket_key_link(const struct limit_rule *rule, int64_t link_id,
                                  const struct address *visitor);

/* The bytes that count, for a hash. */
static inline struct slice bucket_key_bytes(const struct bucket_key *key)
{
    return (struct slice){ (const char *)key, offsetof(struct bucket_key, bytes) + key->len };
}

#define BUCKET_KEY_JOINT " + "

/* "user-7", "192.0.2.1", "2001:db8::/64", "#" and a fingerprint, "192.0.2.1 + acme", or "link 12
 * from 192.0.2.1". A text that could be taken for another of these is put in double quotes.
 * typed_key.h reads them back. */
struct slice bucket_key_show(const struct bucket_key *key, struct arena *arena);

/* For reading back: false if text is no fingerprint; and a text without such quotes. */
bool bucket_key_read_fingerprint(const struct limit_rule *rule, struct slice text,
                                 struct bucket_key *out);
struct slice bucket_key_unquoted(struct slice text);

/* Whether text is what the key or one of its parts shows, or the text, secret or address that it
 * was made from. */
bool bucket_key_answers_to(const struct limit_rule *rule, const struct bucket_key *key,
                           struct slice text, struct arena *arena);
