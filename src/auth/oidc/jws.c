#include "auth/oidc/jws.h"

#include <cjose/cjose.h>

#include "auth/oidc/member.h"
#include "base/base64.h"
#include "outbound/library.h"

/* clang-format off */
#define FUNCTIONS(X)                                                   \
    X(cjose_, jws_import) X(cjose_, jws_verify) X(cjose_, jws_release) \
    X(cjose_, jwk_import) X(cjose_, jwk_release)
/* clang-format on */

LIBRARY(cjose, "libcjose.so.0", FUNCTIONS, NULL);

/* The second is 2,048 bits in base64. */
enum { KEYS_TRIED_MAX = 16, MODULUS_MIN_CHARACTERS = 342 };

static const struct jws_algorithm {
    const char *name;
    const char *curve; /* NULL for RSA. */
} algorithms[] = {
    { "RS256", NULL },    { "RS384", NULL },    { "RS512", NULL },
    { "PS256", NULL },    { "PS384", NULL },    { "PS512", NULL },
    { "ES256", "P-256" }, { "ES384", "P-384" }, { "ES512", "P-521" },
};

enum status jws_load_library(struct error *error)
{
    return library_load(&cjose_library, error);
}

/* NULL unless it is a JSON object in base64url. */
static json_object *decode_part(struct slice part, struct arena *arena)
{
    struct slice bytes;

    if (!base64_decode(part, BASE64_URL, arena_take(arena, part.len + 1), part.len, &bytes))
        return NULL;
    return oidc_parse_object(bytes, arena);
}

enum status jws_parse(struct task *task, struct slice text, struct jws *out)
{
    struct slice rest = text;
    json_object *header = decode_part(slice_cut(&rest, '.'), task->arena);
    json_object *claims = decode_part(slice_cut(&rest, '.'), task->arena);
    const struct slice name = oidc_text(header, "alg");

    if (!header || !claims || !slice_is_alnum(rest, "-_"))
        return error_set(task->error, ST_UNAUTHORIZED, "the token is malformed, or encrypted");
    if (json_object_object_get(header, "crit"))
        return error_set(task->error, ST_UNAUTHORIZED, "the token needs an unknown extension");
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        if (slice_is(name, algorithms[i].name)) {
            *out = (struct jws){ text, &algorithms[i], oidc_text(header, "kid"), claims };
            return ST_OK;
        }
    }
    return error_set(task->error, ST_UNAUTHORIZED,
                     "the token's algorithm is '%.*s', and only RS*, PS* and ES* are accepted",
                     SLICE_BRIEF(name));
}

static bool is_absent_or(json_object *key, const char *name, const char *value)
{
    return !json_object_object_get(key, name) || slice_is(oidc_text(key, name), value);
}

static bool key_fits(json_object *key, const struct jws *jws)
{
    const char *curve = jws->algorithm->curve;

    if ((jws->key_id.len > 0 && !slice_equal(oidc_text(key, "kid"), jws->key_id)) ||
        !is_absent_or(key, "use", "sig") || !is_absent_or(key, "alg", jws->algorithm->name))
        return false;
    if (curve)
        return slice_is(oidc_text(key, "kty"), "EC") && slice_is(oidc_text(key, "crv"), curve);
    return slice_is(oidc_text(key, "kty"), "RSA") &&
           oidc_text(key, "n").len >= MODULUS_MIN_CHARACTERS;
}

static bool key_has_signed(json_object *key, const struct jws *jws)
{
    const struct slice key_text = json_write(key);
    cjose_err ignored = { 0 };
    cjose_jwk_t *jwk = cjose.jwk_import(key_text.ptr, key_text.len, &ignored);
    cjose_jws_t *token = cjose.jws_import(jws->text.ptr, jws->text.len, &ignored);
    const bool has_signed = jwk && token && cjose.jws_verify(token, jwk, &ignored);

    if (token)
        cjose.jws_release(token);
    if (jwk)
        cjose.jwk_release(jwk);
    return has_signed;
}

enum status jws_verify(struct task *task, const struct jws *jws, json_object *keys)
{
    size_t tried = 0;

    TRY(jws_load_library(task->error));
    for (size_t i = 0; i < oidc_length(keys) && tried < KEYS_TRIED_MAX; i++) {
        json_object *key = json_object_array_get_idx(keys, i);

        if (!key_fits(key, jws))
            continue;
        if (key_has_signed(key, jws))
            return ST_OK;
        tried++;
    }
    if (tried > 0)
        return error_set(task->error, ST_UNAUTHORIZED, "the token's signature is wrong");
    return error_set(task->error, ST_UNAUTHORIZED,
                     "the provider publishes no key '%.*s' that is fit for %s",
                     SLICE_BRIEF(jws->key_id), jws->algorithm->name);
}
