#include "keys/tokens.h"

#include <sys/types.h>

#include <md5.h>
#include <sha1.h>
#include <sha2.h>
#include <sodium.h>
#include <string.h>

#include "base/metrics.h"
#include "links/hot.h"
#include "links/view.h"

static const struct algorithm {
    const char *name;
    size_t digits;
    char *(*hash)(const uint8_t *data, size_t bytes, char *hex);
} algorithms[] = {
    { "md5", 32, MD5Data },       { "sha1", 40, SHA1Data },      { "sha256", 64, SHA256Data },
    { "sha384", 96, SHA384Data }, { "sha512", 128, SHA512Data },
};

static const struct algorithm *algorithm_of(struct timed_signature claim)
{
    for (const struct algorithm *a = algorithms; a < algorithms + COUNT_OF(algorithms); a++)
        if (claim.signature.len == a->digits &&
            (claim.algorithm.len == 0 || slice_equal_nocase(claim.algorithm, slice_of(a->name))))
            return a;
    return NULL;
}

static bool is_hash_of(const struct algorithm *algorithm, struct slice first, struct slice second,
                       struct slice signature, struct arena *arena)
{
    const struct slice joined = text_format(arena, "%.*s%.*s", SLICE_ARG(first), SLICE_ARG(second));
    char hex[SHA512_DIGEST_STRING_LENGTH];

    algorithm->hash((const uint8_t *)joined.ptr, joined.len, hex);
    return sodium_memcmp(hex, signature.ptr, algorithm->digits) == 0;
}

/* The tokens in force, one per line. The hot cache holds them after the number of their change. */
static enum status tokens_in_force(struct task *task, struct slice *out)
{
    const struct view *view = task->shared->view;
    const struct sight sight = view_sight(view, task->now.ns);
    const struct hash identity =
        view_identify(task->shared, (struct link_key){ .domain = SLICE("/tokens") });
    struct counter counter;
    struct slice cached;
    struct keys keys;

    if (sight.trust != TRUST_NOTHING &&
        hot_get(task->shared->hot, view_hot_key(identity, sight.epoch), task->arena, &cached)) {
        memcpy(&counter.last_change, cached.ptr, sizeof counter.last_change);
        *out = slice_skip(cached, sizeof counter.last_change);
        if (counter.last_change >= view->keys_floor)
            return ST_OK;
    }
    if (!task->db)
        return ST_NOT_FOUND;

    metrics_count(task, METRIC_KEY_QUERIES);
    TRY(store_counter_read(task, &counter));
    TRY(store_keys_all(task, &keys));
    struct text value = text_in(task->arena);
    text_add(&value, BYTES_OF(counter.last_change));
    for (size_t i = 0; i < keys.count; i++)
        if (keys.items[i].yourls_token.len > 0 && keys.items[i].revoked_ms == 0)
            text_printf(&value, "%.*s\n", SLICE_ARG(keys.items[i].yourls_token));
    hot_put(task->shared->hot, view_hot_key(identity, counter.epoch), text_slice(&value));
    *out = slice_skip(text_slice(&value), sizeof counter.last_change);
    return ST_OK;
}

enum status tokens_identify(struct task *task, struct timed_signature claim, struct caller *out)
{
    const struct algorithm *algorithm = algorithm_of(claim);
    const int64_t now_s = task->now.unix_ms / MS_PER_S;
    int64_t signed_s;
    struct slice tokens;

    if (!slice_to_int(claim.timestamp, &signed_s) || signed_s < now_s - TOKEN_SIGNATURE_LIFE_S ||
        signed_s > now_s + TOKEN_SIGNATURE_LIFE_S)
        return error_set(task->error, ST_UNAUTHORIZED,
                         "the timestamp must be Unix seconds, within 12 hours of now");
    if (!algorithm)
        return error_set(task->error, ST_UNAUTHORIZED,
                         "with a timestamp, the signature must be the md5, sha1, sha256, sha384 or "
                         "sha512 hash that the parameter hash names");

    TRY(tokens_in_force(task, &tokens));
    for (struct slice token; slice_next_item(&tokens, '\n', &token);)
        if (is_hash_of(algorithm, claim.timestamp, token, claim.signature, task->arena) ||
            is_hash_of(algorithm, token, claim.timestamp, claim.signature, task->arena))
            return keys_identify(task, token, out);
    return error_set(task->error, ST_UNAUTHORIZED, "no adopted token gives this signature");
}
