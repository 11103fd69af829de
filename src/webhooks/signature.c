#include "webhooks/signature.h"

#include <inttypes.h>
#include <sodium.h>

#include "base/base64.h"
#include "base/hash.h"
#include "base/text.h"

#define SECRET_PREFIX "whsec_"

enum { KEY_MIN_BYTES = 24, KEY_BYTES = 32, KEY_MAX_BYTES = 64 };

static struct slice in_base64(const char *prefix, struct slice bytes, struct arena *arena)
{
    return text_format(arena, "%s%s", prefix, base64_encode(bytes, BASE64_STANDARD, arena).ptr);
}

struct slice signature_new_secret(struct arena *arena)
{
    uint8_t key[KEY_BYTES];

    randombytes_buf(key, sizeof key);
    return in_base64(SECRET_PREFIX, BYTES_OF(key), arena);
}

/* Returns the key's length, or 0. */
static size_t read_key(struct slice secret, uint8_t key[static KEY_MAX_BYTES])
{
    const struct slice encoded = slice_skip(secret, strlen(SECRET_PREFIX));
    struct slice decoded;

    if (!slice_starts(secret, SLICE(SECRET_PREFIX)) ||
        !base64_decode(encoded, BASE64_STANDARD, key, KEY_MAX_BYTES, &decoded))
        return 0;
    return decoded.len >= KEY_MIN_BYTES ? decoded.len : 0;
}

bool signature_is_secret(struct slice secret)
{
    return read_key(secret, (uint8_t[KEY_MAX_BYTES]){ 0 }) > 0;
}

struct slice signature_of(struct slice secret, struct slice id, int64_t unix_s, struct slice body,
                          struct arena *arena)
{
    const struct slice head = text_format(arena, "%.*s.%" PRId64 ".", SLICE_ARG(id), unix_s);
    uint8_t key[KEY_MAX_BYTES], mac[crypto_auth_hmacsha256_BYTES];
    const size_t key_bytes = read_key(secret, key);
    crypto_auth_hmacsha256_state state;

    if (key_bytes == 0)
        return SLICE("");
    crypto_auth_hmacsha256_init(&state, key, key_bytes);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)head.ptr, head.len);
    crypto_auth_hmacsha256_update(&state, (const uint8_t *)body.ptr, body.len);
    crypto_auth_hmacsha256_final(&state, mac);
    return in_base64("v1,", BYTES_OF(mac), arena);
}
