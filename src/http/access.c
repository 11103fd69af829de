#include "http/access.h"

#include "http/routes.h"
#include "keys/keys.h"

enum status access_check_network(struct exchange *x)
{
    const struct networks allowed = x->task.settings->management_networks;

    if (allowed.count > 0 && !networks_contain(allowed, x->request.client))
        return error_set(x->task.error, ST_FORBIDDEN,
                         "management is not allowed from this address");
    return ST_OK;
}

static enum role least_role(enum access access)
{
    switch (access) {
    case ACCESS_ADMIN:
        return ROLE_ADMIN;
    case ACCESS_CREATE:
    case ACCESS_WRITE:
        return ROLE_AUTHOR;
    case ACCESS_PUBLIC:
    case ACCESS_OPTIONAL:
    case ACCESS_READ:
        break;
    }
    return ROLE_READER;
}

static enum status identify(struct exchange *x)
{
    const enum role least = least_role(x->route->access);
    enum status status = keys_identify(&x->task, request_bearer(&x->request), &x->caller);

    if (status == ST_NOT_FOUND)
        return exchange_move(x, LANE_LOOKUP, identify);
    if (status == ST_OK && x->caller.role < least)
        return error_set(x->task.error, ST_FORBIDDEN, "this needs an %s key", role_name(least));
    return status;
}

enum status access_check(struct exchange *x)
{
    const enum access access = x->route ? x->route->access : ACCESS_PUBLIC;
    const bool has_key = request_bearer(&x->request).len > 0;
    const bool may_be_anonymous = access == ACCESS_OPTIONAL ||
                                  (access == ACCESS_CREATE && x->task.settings->anonymous_create);

    if (access == ACCESS_PUBLIC || (may_be_anonymous && !has_key))
        return ST_OK;
    TRY(access_check_network(x));
    if (!has_key)
        return error_set(x->task.error, ST_UNAUTHORIZED,
                         "this needs a key: send the header Authorization: Bearer KEY");
    return identify(x);
}

/* What to answer in Access-Control-Allow-Origin; empty if the origin is not allowed. */
static struct slice allowed_origin(struct slices allowed, struct slice origin)
{
    for (size_t i = 0; origin.len > 0 && i < allowed.count; i++) {
        if (slice_is(allowed.items[i], "*"))
            return allowed.items[i];
        if (slice_equal_nocase(allowed.items[i], origin))
            return origin;
    }
    return SLICE("");
}

bool access_answer_cors(struct exchange *x)
{
    const struct slices allowed = x->task.settings->cors_origins;

    if (allowed.count == 0 || !request_is_for_api(&x->request))
        return false;
    reply_header(x, "Vary", SLICE("Origin"));

    struct slice origin = allowed_origin(allowed, request_param(&x->request, SLICE("HTTP_ORIGIN")));
    if (origin.len == 0)
        return false;
    reply_header(x, "Access-Control-Allow-Origin", origin);
    if (x->request.method != METHOD_OPTIONS) {
        reply_header(x, "Access-Control-Expose-Headers",
                     SLICE("Location, Retry-After, RateLimit-Limit, RateLimit-Remaining, "
                           "RateLimit-Reset"));
        return false;
    }
    reply_header(x, "Access-Control-Allow-Methods", SLICE("GET, POST, PATCH, DELETE"));
    reply_header(x, "Access-Control-Allow-Headers",
                 SLICE("Authorization, Content-Type, Idempotency-Key"));
    reply_header(x, "Access-Control-Max-Age", SLICE("600"));
    reply_empty(x, 204);
    return true;
}
