#include "auth/oidc/flow.h"

#include <sodium.h>

#include "auth/oidc/claims.h"
#include "auth/oidc/id_token.h"
#include "auth/oidc/member.h"
#include "base/base64.h"
#include "config/settings.h"
#include "links/code.h"
#include "url/path.h"

/* The least that PKCE allows. */
enum { SECRET_LENGTH = 43 };

#define UNRESERVED "-._~"

struct flow flow_new(struct arena *arena)
{
    return (struct flow){ code_random(SECRET_LENGTH, BASE62, arena),
                          code_random(SECRET_LENGTH, BASE62, arena),
                          code_random(SECRET_LENGTH, BASE62, arena) };
}

void flow_write(struct text *text, const struct flow *flow)
{
    text_printf(text, "%.*s.%.*s.%.*s.", SLICE_ARG(flow->state), SLICE_ARG(flow->nonce),
                SLICE_ARG(flow->verifier));
}

static bool read_secret(struct slice *rest, struct slice *out)
{
    *out = slice_cut(rest, '.');
    return out->len == SECRET_LENGTH && slice_is_alnum(*out, "");
}

bool flow_read(struct slice *rest, struct flow *out)
{
    return read_secret(rest, &out->state) && read_secret(rest, &out->nonce) &&
           read_secret(rest, &out->verifier);
}

static void add_field(struct text *form, const char *name, struct slice value)
{
    text_printf(form, "%s%s=", form->len > 0 ? "&" : "", name);
    text_percent_encode(form, value, UNRESERVED);
}

static struct slice challenge_of(struct slice verifier, struct arena *arena)
{
    unsigned char digest[crypto_hash_sha256_BYTES];

    crypto_hash_sha256(digest, (const unsigned char *)verifier.ptr, verifier.len);
    return base64_encode(BYTES_OF(digest), BASE64_URL, arena);
}

enum status flow_begin(struct task *task, struct provider *provider, const struct flow *flow,
                       struct slice redirect_uri, struct slice *out)
{
    struct text query = text_in(task->arena);

    TRY(provider_discover(task, provider));
    add_field(&query, "response_type", SLICE("code"));
    add_field(&query, "client_id", task->settings->oidc_client_id);
    add_field(&query, "redirect_uri", redirect_uri);
    add_field(&query, "scope", task->settings->oidc_scopes);
    add_field(&query, "state", flow->state);
    add_field(&query, "nonce", flow->nonce);
    add_field(&query, "code_challenge", challenge_of(flow->verifier, task->arena));
    add_field(&query, "code_challenge_method", SLICE("S256"));
    *out = url_add_query(provider->authorization_url, text_slice(&query), task->arena);
    return ST_OK;
}

/* OAuth escapes both parts before it joins them: RFC 6749, section 2.3.1. */
static struct slice basic_authorization(const struct task *task)
{
    struct text pair = text_in(task->arena);

    text_percent_encode(&pair, task->settings->oidc_client_id, UNRESERVED);
    text_char(&pair, ':');
    text_percent_encode(&pair, task->settings->oidc_client_secret, UNRESERVED);
    return text_format(task->arena, "Basic %s",
                       base64_encode(text_slice(&pair), BASE64_STANDARD, task->arena).ptr);
}

static enum status ask_for_tokens(struct task *task, const struct provider *provider,
                                  const struct flow *flow, struct slice redirect_uri,
                                  struct slice code, json_object **out)
{
    struct provider_call call = { .url = provider->token_url };
    struct text form = text_in(task->arena);

    add_field(&form, "grant_type", SLICE("authorization_code"));
    add_field(&form, "code", code);
    add_field(&form, "redirect_uri", redirect_uri);
    add_field(&form, "code_verifier", flow->verifier);
    if (provider->takes_basic) {
        call.authorization = basic_authorization(task);
    } else {
        add_field(&form, "client_id", task->settings->oidc_client_id);
        add_field(&form, "client_secret", task->settings->oidc_client_secret);
    }
    call.form = text_slice(&form);
    return provider_ask(task, provider, call, out);
}

/* Its failure fails the sign-on: to go on without their groups could cost someone their role. */
static enum status ask_for_userinfo(struct task *task, const struct provider *provider,
                                    struct slice access_token, struct slice subject,
                                    json_object **out)
{
    const struct provider_call call = {
        .url = provider->userinfo_url,
        .authorization = text_format(task->arena, "Bearer %.*s", SLICE_ARG(access_token)),
    };

    TRY(provider_ask(task, provider, call, out));
    if (!slice_equal(oidc_text(*out, "sub"), subject))
        return error_set(task->error, ST_UNAUTHORIZED, "the userinfo is of another subject");
    return ST_OK;
}

enum status flow_finish(struct task *task, struct provider *provider, const struct flow *flow,
                        struct slice redirect_uri, struct slice code, struct identity *out)
{
    json_object *tokens, *claims, *userinfo = NULL;

    TRY(provider_discover(task, provider));
    TRY(ask_for_tokens(task, provider, flow, redirect_uri, code, &tokens));

    const struct slice id_token = oidc_text(tokens, "id_token");
    if (id_token.len == 0)
        return error_set(task->error, ST_UNAUTHORIZED, "the provider has sent no ID token");
    TRY(id_token_verify(task, provider, id_token, flow->nonce, &claims));
    if (provider->userinfo_url.len > 0 && !claims_are_complete(task->settings, claims))
        TRY(ask_for_userinfo(task, provider, oidc_text(tokens, "access_token"),
                             oidc_text(claims, "sub"), &userinfo));
    *out = claims_identity(task, claims, userinfo);
    return ST_OK;
}
