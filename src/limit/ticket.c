#include "limit/ticket.h"

#include <sodium.h>

#include "base/base64.h"
#include "config/settings.h"

/* The bytes are the seal, is_in_flight, and then those that count of each key. */
enum {
    SEAL_BYTES = sizeof(uint64_t),
    KEY_HEAD_BYTES = offsetof(struct bucket_key, bytes),
    RAW_MAX_BYTES = SEAL_BYTES + 1 + TICKET_CHARGES_MAX * sizeof(struct bucket_key),
};

_Static_assert(sodium_base64_ENCODED_LEN(RAW_MAX_BYTES, BASE64_URL) <= TICKET_MAX_BYTES, "it fits");

/* Under a key of its own, since a client may see it. */
static uint64_t seal_of(const struct task *task, struct slice contents)
{
    const struct hash key = hash_128(&task->shared->secret, SLICE("ticket"));

    return hash_64(&key, contents);
}

struct slice ticket_write(const struct task *task, struct ticket ticket)
{
    struct text raw = text_in(task->arena);

    text_extend(&raw, SEAL_BYTES);
    text_char(&raw, (char)ticket.is_in_flight);
    for (size_t i = 0; i < ticket.charges.count && i < TICKET_CHARGES_MAX; i++)
        text_add(&raw, bucket_key_bytes(&ticket.charges.items[i].key));

    const uint64_t seal = seal_of(task, slice_skip(text_slice(&raw), SEAL_BYTES));
    memcpy(raw.ptr, &seal, SEAL_BYTES);
    return base64_encode(text_slice(&raw), BASE64_URL, task->arena);
}

static bool take_key(struct slice *rest, struct bucket_key *out)
{
    *out = (struct bucket_key){ 0 };
    if (rest->len < KEY_HEAD_BYTES)
        return false;
    memcpy(out, rest->ptr, KEY_HEAD_BYTES);
    *rest = slice_skip(*rest, KEY_HEAD_BYTES);
    if (out->len > BUCKET_KEY_MAX_BYTES || out->len > rest->len)
        return false;
    memcpy(out->bytes, rest->ptr, out->len);
    *rest = slice_skip(*rest, out->len);
    return true;
}

bool ticket_read(const struct task *task, struct slice text, struct ticket *out)
{
    char raw[RAW_MAX_BYTES];
    struct slice rest;

    if (!base64_decode(text, BASE64_URL, raw, sizeof raw, &rest) || rest.len <= SEAL_BYTES)
        return false;

    const uint64_t seal = seal_of(task, slice_skip(rest, SEAL_BYTES));
    if (sodium_memcmp(raw, &seal, SEAL_BYTES) != 0)
        return false;
    *out = (struct ticket){ .is_in_flight = raw[SEAL_BYTES] };
    rest = slice_skip(rest, SEAL_BYTES + 1);
    for (struct bucket_key key; take_key(&rest, &key);) {
        const struct limit_rule *rule = limits_find_id(&task->settings->limits, key.rule_id);

        if (rule)
            *arena_append(task->arena, &out->charges) =
                (struct charge){ rule, key, .cost = rule->cost };
    }
    return true;
}
