#include "limit/key.h"

#include <inttypes.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"

enum form { FORM_TEXT, FORM_FINGERPRINT, FORM_NETWORK, FORM_LINK };
enum { FINGERPRINT_BYTES = 12, ADDRESS_BITS = 128 };

static void append(struct bucket_key *key, struct slice bytes)
{
    if (bytes.len > 0)
        memcpy(key->bytes + key->len, bytes.ptr, bytes.len);
    key->len += (uint8_t)bytes.len;
}

static struct bucket_key key_of(const struct limit_rule *rule, enum form form, struct slice bytes)
{
    struct bucket_key key = { .rule_id = rule->id, .form = (uint8_t)form };

    append(&key, bytes);
    return key;
}

/* The address, and then the length of its prefix in one byte. */
static inline void append_network(struct bucket_key *key, const struct limit_rule *rule,
                                  struct address address)
{
    uint8_t prefix_bits = ADDRESS_BITS;

    if (!address_is_v4(address)) {
        prefix_bits = (uint8_t)rule->ipv6_prefix;
        address = address_masked(address, prefix_bits);
    }
    append(key, BYTES_OF(address));
    append(key, BYTES_OF(prefix_bits));
}

struct bucket_key bucket_key_secret(const struct limit_rule *rule, struct slice secret)
{
    struct hash digest = hash_digest(secret);

    return key_of(rule, FORM_FINGERPRINT, slice_head(BYTES_OF(digest), FINGERPRINT_BYTES));
}

struct bucket_key bucket_key_text(const struct limit_rule *rule, struct slice text)
{
    if (text.len > BUCKET_KEY_MAX_BYTES || (text.len > 0 && !slice_is_printable(text)))
        return bucket_key_secret(rule, text);
    return key_of(rule, FORM_TEXT, text);
}

struct bucket_key bucket_key_address(const struct limit_rule *rule, struct address address)
{
    struct bucket_key key = { .rule_id = rule->id, .form = FORM_NETWORK };

    append_network(&key, rule, address);
    return key;
}

struct bucket_key bucket_key_link(const struct limit_rule *rule, int64_t link_id,
                                  const struct address *visitor)
{
    struct bucket_key key = key_of(rule, FORM_LINK, BYTES_OF(link_id));

    if (visitor)
        append_network(&key, rule, *visitor);
    return key;
}

static void show_network(struct text *text, struct slice bytes)
{
    struct address address;
    uint8_t prefix_bits = (uint8_t)bytes.ptr[sizeof address];

    memcpy(&address, bytes.ptr, sizeof address);
    text_str(text, address_format(address).text);
    if (prefix_bits < ADDRESS_BITS)
        text_printf(text, "/%d", prefix_bits);
}

static void show_link(struct text *text, struct slice bytes)
{
    int64_t link_id;

    memcpy(&link_id, bytes.ptr, sizeof link_id);
    text_printf(text, "link %" PRId64, link_id);
    if (bytes.len > sizeof link_id) {
        text_str(text, " from ");
        show_network(text, slice_skip(bytes, sizeof link_id));
    }
}

struct slice bucket_key_show(const struct bucket_key *key, struct arena *arena)
{
    struct slice bytes = { key->bytes, key->len };
    struct text text = text_in(arena);

    switch ((enum form)key->form) {
    case FORM_TEXT:
        text_add(&text, bytes);
        break;
    case FORM_FINGERPRINT:
        text_char(&text, '#');
        text_hex(&text, bytes);
        break;
    case FORM_NETWORK:
        show_network(&text, bytes);
        break;
    case FORM_LINK:
        show_link(&text, bytes);
        break;
    }
    return text_slice(&text);
}

static bool is_same(const struct bucket_key *a, struct bucket_key b)
{
    return slice_equal(bucket_key_bytes(a), bucket_key_bytes(&b));
}

bool bucket_key_answers_to(const struct limit_rule *rule, const struct bucket_key *key,
                           struct slice text, struct arena *arena)
{
    struct address address;
    int64_t link_id;

    if (key->form == FORM_FINGERPRINT && is_same(key, bucket_key_secret(rule, text)))
        return true;
    if (key->form == FORM_NETWORK && address_parse(text, &address))
        return is_same(key, bucket_key_address(rule, address));
    if (key->form == FORM_LINK && address_parse(text, &address)) {
        memcpy(&link_id, key->bytes, sizeof link_id);
        return is_same(key, bucket_key_link(rule, link_id, &address));
    }
    return slice_equal(bucket_key_show(key, arena), text);
}
