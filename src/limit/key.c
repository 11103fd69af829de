#include "limit/key.h"

#include <inttypes.h>
#include <sodium.h>
#include <string.h>

#include "base/hash.h"
#include "base/text.h"

enum form { FORM_TEXT, FORM_FINGERPRINT, FORM_NETWORK, FORM_LINK, FORM_QUOTED, FORM_JOINED };
enum { FINGERPRINT_BYTES = 12, ADDRESS_BITS = 128, IPV4_BYTES = 4 };

/* In a joined key each part follows one byte, which is a text's length or one of these. */
enum { PART_QUOTED = 64, PART_FINGERPRINT = 128, PART_IPV4, PART_IPV6 };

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

struct bucket_key bucket_key_digest(const struct limit_rule *rule, struct hash digest)
{
    return key_of(rule, FORM_FINGERPRINT, slice_head(BYTES_OF(digest), FINGERPRINT_BYTES));
}

struct bucket_key bucket_key_secret(const struct limit_rule *rule, struct slice secret)
{
    return bucket_key_digest(rule, hash_digest(secret));
}

struct slice bucket_key_unquoted(struct slice text)
{
    const bool is_quoted = text.len >= 2 && text.ptr[0] == '"' && text.ptr[text.len - 1] == '"';

    return is_quoted ? (struct slice){ text.ptr + 1, text.len - 2 } : text;
}

bool bucket_key_read_fingerprint(const struct limit_rule *rule, struct slice text,
                                 struct bucket_key *out)
{
    char bytes[FINGERPRINT_BYTES];

    if (text.len != 1 + 2 * sizeof bytes || text.ptr[0] != '#' ||
        sodium_hex2bin((unsigned char *)bytes, sizeof bytes, text.ptr + 1, text.len - 1, NULL, NULL,
                       NULL) != 0)
        return false;
    *out = key_of(rule, FORM_FINGERPRINT, BYTES_OF(bytes));
    return true;
}

static bool needs_quotes(const struct limit_rule *rule, struct slice text)
{
    struct bucket_key fingerprint;
    struct address address;

    return bucket_key_unquoted(text).len != text.len ||
           bucket_key_read_fingerprint(rule, text, &fingerprint) ||
           (rule->kind == RULE_LIMIT && (slice_has(text, '.') || slice_has(text, ':')) &&
            address_parse(slice_until(text, "/"), &address));
}

struct bucket_key bucket_key_text(const struct limit_rule *rule, struct slice text)
{
    if (text.len > BUCKET_KEY_MAX_BYTES || (text.len > 0 && !slice_is_printable(text)))
        return bucket_key_secret(rule, text);
    return key_of(rule, needs_quotes(rule, text) ? FORM_QUOTED : FORM_TEXT, text);
}

struct bucket_key bucket_key_address(const struct limit_rule *rule, struct address address)
{
    struct bucket_key key = { .rule_id = rule->id, .form = FORM_NETWORK };

    append_network(&key, rule, address);
    return key;
}

struct bucket_key bucket_key_network(const struct limit_rule *rule, struct network network)
{
    const struct address base = address_masked(network.base, network.prefix_bits);
    const uint8_t prefix_bits = (uint8_t)network.prefix_bits;
    struct bucket_key key = key_of(rule, FORM_NETWORK, BYTES_OF(base));

    append(&key, BYTES_OF(prefix_bits));
    return key;
}

bool bucket_key_is_network(const struct bucket_key *key, struct network *out)
{
    memcpy(&out->base, key->bytes, sizeof out->base);
    out->prefix_bits = (uint8_t)key->bytes[sizeof out->base];
    return key->form == FORM_NETWORK;
}

bool bucket_key_from_bytes(struct slice bytes, struct bucket_key *out)
{
    *out = (struct bucket_key){ 0 };
    if (bytes.len < offsetof(struct bucket_key, bytes) || bytes.len > sizeof *out)
        return false;
    memcpy(out, bytes.ptr, bytes.len);
    return bucket_key_bytes(out).len == bytes.len && out->form <= FORM_JOINED;
}

static struct slice bytes_of(const struct bucket_key *key)
{
    return (struct slice){ key->bytes, key->len };
}

static bool is_text(const struct bucket_key *key)
{
    return key->form == FORM_TEXT || key->form == FORM_QUOTED;
}

/* Writes at most 1 + BUCKET_KEY_MAX_BYTES, and returns how many. Of an IPv6 network, the length of
 * the prefix comes first, and then the bytes that it covers. */
static size_t pack_part(const struct bucket_key *part, char *out)
{
    struct slice bytes = bytes_of(part);
    struct address address;
    size_t at = 0;

    memcpy(&address, part->bytes, sizeof address);
    if (is_text(part)) {
        out[at++] = (char)(part->len + (part->form == FORM_QUOTED ? PART_QUOTED : 0));
    } else if (part->form == FORM_FINGERPRINT) {
        out[at++] = (char)PART_FINGERPRINT;
    } else if (address_is_v4(address)) {
        out[at++] = (char)PART_IPV4;
        bytes = (struct slice){ part->bytes + sizeof address - IPV4_BYTES, IPV4_BYTES };
    } else {
        out[at++] = (char)PART_IPV6;
        out[at++] = part->bytes[sizeof address];
        bytes.len = ((uint8_t)part->bytes[sizeof address] + 7U) / 8;
    }
    memcpy(out + at, bytes.ptr, bytes.len);
    return at + bytes.len;
}

static struct slice take(struct slice *rest, size_t bytes)
{
    const struct slice head = slice_head(*rest, bytes);

    *rest = slice_skip(*rest, bytes);
    return head;
}

static void unpack_part(struct slice *rest, struct bucket_key *part)
{
    static const char ipv4_mapped[] = { [10] = '\xff', '\xff' };
    const uint8_t head = (uint8_t)take(rest, 1).ptr[0];

    if (head < PART_FINGERPRINT) {
        part->form = head & PART_QUOTED ? FORM_QUOTED : FORM_TEXT;
        append(part, take(rest, head % PART_QUOTED));
    } else if (head == PART_FINGERPRINT) {
        part->form = FORM_FINGERPRINT;
        append(part, take(rest, FINGERPRINT_BYTES));
    } else {
        const uint8_t prefix_bits =
            head == PART_IPV4 ? ADDRESS_BITS : (uint8_t)take(rest, 1).ptr[0];

        part->form = FORM_NETWORK;
        append(part, head == PART_IPV4 ? BYTES_OF(ipv4_mapped) : SLICE(""));
        append(part, take(rest, head == PART_IPV4 ? IPV4_BYTES : (prefix_bits + 7U) / 8));
        part->len = sizeof(struct address);
        append(part, BYTES_OF(prefix_bits));
    }
}

/* Whether, once shown, the text could be taken for more than one part. */
static bool resembles_joint(struct slice text)
{
    return slice_has(text, '+') && (text.len == 1 || slice_has(text, ' '));
}

struct bucket_key bucket_key_join(const struct limit_rule *rule, const struct bucket_key *parts,
                                  size_t count)
{
    char packed[KEY_PARTS_MAX * (1 + BUCKET_KEY_MAX_BYTES)];
    struct bucket_key kept[KEY_PARTS_MAX];

    INSIST(count <= KEY_PARTS_MAX);
    for (size_t i = 0; i < count; i++)
        kept[i] = is_text(&parts[i]) && resembles_joint(bytes_of(&parts[i]))
                      ? bucket_key_secret(rule, bytes_of(&parts[i]))
                      : parts[i];
    for (;;) {
        struct slice whole = { packed, 0 };
        struct bucket_key *longest = NULL;

        for (struct bucket_key *part = kept; part < kept + count; part++) {
            whole.len += pack_part(part, packed + whole.len);
            if (is_text(part) && part->len > (longest ? longest->len : FINGERPRINT_BYTES))
                longest = part;
        }
        if (whole.len <= BUCKET_KEY_MAX_BYTES)
            return key_of(rule, FORM_JOINED, whole);
        if (!longest)
            return bucket_key_secret(rule, whole);
        *longest = bucket_key_secret(rule, bytes_of(longest));
    }
}

/* The key's parts, and how many. Most keys are their own only part. */
static size_t split_parts(const struct bucket_key *key,
                          struct bucket_key parts[static KEY_PARTS_MAX])
{
    size_t count = 0;

    if (key->form != FORM_JOINED) {
        parts[0] = *key;
        return 1;
    }
    for (struct slice rest = bytes_of(key); rest.len > 0 && count < KEY_PARTS_MAX; count++) {
        parts[count] = (struct bucket_key){ .rule_id = key->rule_id };
        unpack_part(&rest, &parts[count]);
    }
    return count;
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
        text_printf(text, "/%d", prefix_bits - (address_is_v4(address) ? ADDRESS_BITS - 32 : 0));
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

static void show_part(struct text *text, const struct bucket_key *part)
{
    const struct slice bytes = bytes_of(part);

    switch ((enum form)part->form) {
    case FORM_QUOTED:
        text_printf(text, "\"%.*s\"", SLICE_ARG(bytes));
        break;
    case FORM_FINGERPRINT:
        text_char(text, '#');
        text_hex(text, bytes);
        break;
    case FORM_NETWORK:
        show_network(text, bytes);
        break;
    case FORM_LINK:
        show_link(text, bytes);
        break;
    default:
        text_add(text, bytes);
    }
}

struct slice bucket_key_show(const struct bucket_key *key, struct arena *arena)
{
    struct bucket_key parts[KEY_PARTS_MAX];
    const size_t count = split_parts(key, parts);
    struct text text = text_in(arena);

    for (size_t i = 0; i < count; i++) {
        text_str(&text, i > 0 ? BUCKET_KEY_JOINT : "");
        show_part(&text, &parts[i]);
    }
    return text_slice(&text);
}

static bool is_same(const struct bucket_key *a, struct bucket_key b)
{
    return slice_equal(bucket_key_bytes(a), bucket_key_bytes(&b));
}

static bool part_answers_to(const struct limit_rule *rule, const struct bucket_key *key,
                            struct slice text, struct arena *arena)
{
    struct address address;
    int64_t link_id;

    if (key->form == FORM_FINGERPRINT && is_same(key, bucket_key_secret(rule, text)))
        return true;
    if (key->form == FORM_QUOTED && slice_equal(bytes_of(key), text))
        return true;
    if (key->form == FORM_NETWORK && address_parse(text, &address))
        return is_same(key, bucket_key_address(rule, address));
    if (key->form == FORM_LINK && address_parse(text, &address)) {
        memcpy(&link_id, key->bytes, sizeof link_id);
        return is_same(key, bucket_key_link(rule, link_id, &address));
    }
    return slice_equal(bucket_key_show(key, arena), text);
}

bool bucket_key_answers_to(const struct limit_rule *rule, const struct bucket_key *key,
                           struct slice text, struct arena *arena)
{
    struct bucket_key parts[KEY_PARTS_MAX];
    const size_t count = split_parts(key, parts);

    for (size_t i = 0; i < count; i++)
        if (part_answers_to(rule, &parts[i], text, arena))
            return true;
    return count > 1 && slice_equal(bucket_key_show(key, arena), text);
}
