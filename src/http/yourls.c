/* /yourls-api.php, for clients that were written for YOURLS: who is asking, and how it went. */
#include "http/access.h"
#include "http/create.h"
#include "http/input.h"
#include "http/routes.h"
#include "http/yourls_actions.h"
#include "keys/tokens.h"

static int http_status_of(enum status status)
{
    if (status == ST_UNAUTHORIZED || status == ST_FORBIDDEN)
        return 403;
    if (status == ST_NOT_FOUND)
        return 404;
    return status == ST_UNAVAILABLE ? 503 : 400;
}

/* A failure gets YOURLS's own reply, and x->status tells the limiter of it. */
static enum status finish(struct exchange *x, enum status status)
{
    struct yourls_answer *answer = &((struct yourls_call *)x->state)->answer;
    const int code = status == ST_OK ? 200 : http_status_of(status);
    const struct slice digits = text_format(x->task.arena, "%d", code);

    x->status = status;
    if (status != ST_OK) {
        answer->simple = arena_copy(x->task.arena, slice_of(status == ST_UNAVAILABLE
                                                                ? "unavailable; try again shortly"
                                                                : x->task.error->detail));
        json_add_text(answer->fields, "message", answer->simple);
        json_add_text(answer->fields, "errorCode", digits);
    } else if (!json_object_object_get(answer->fields, "message")) {
        json_add_str(answer->fields, "message", "success");
    }
    json_add_text(answer->fields, "statusCode", digits);
    return yourls_answer_send(x, code, answer);
}

static enum status act(struct exchange *x)
{
    struct yourls_call *call = x->state;

    return finish(x, call->action->run(x, call));
}

static enum status prepare(struct exchange *x)
{
    struct yourls_call *call = x->state;
    const enum status status = call->action->prepare(x, call);

    if (status != ST_OK)
        return finish(x, status);
    return call->creation.status == ST_OK ? create_submit(x, &call->creation, act) : act(x);
}

static enum status identify(struct exchange *x, const struct yourls_action *action)
{
    const struct timed_signature claim = { yourls_parameter(x, "timestamp"),
                                           yourls_parameter(x, "signature"),
                                           yourls_parameter(x, "hash") };
    const struct slice secret = yourls_secret(x);
    const bool has_key = secret.len > 0 || claim.signature.len > 0;

    if (!has_key && action && action->prepare && x->task.settings->anonymous_create)
        return ST_OK;
    TRY(access_check_network(x));
    if (!has_key)
        return error_set(x->task.error, ST_UNAUTHORIZED,
                         "this needs a key: send it as signature or as password");
    return secret.len > 0 ? keys_identify(&x->task, secret, &x->caller)
                          : tokens_identify(&x->task, claim, &x->caller);
}

static enum status admit(struct exchange *x)
{
    const struct yourls_action *action = ((struct yourls_call *)x->state)->action;
    enum status status = identify(x, action);

    if (status == ST_NOT_FOUND)
        return exchange_move(x, LANE_LOOKUP, admit);
    if (status == ST_OK)
        status = form_check_whole(input_form(x), x->task.error);
    if (status == ST_OK)
        status = form_check_whole(input_parameters(x), x->task.error);
    if (status != ST_OK)
        return finish(x, status);
    if (!action)
        return finish(x, error_set(x->task.error, ST_INVALID,
                                   "action: must be shorturl, expand, url-stats, stats, db-stats "
                                   "or version"));
    return exchange_move(x, action->lane, action->prepare ? prepare : act);
}

enum status handle_yourls(struct exchange *x)
{
    if (!x->task.settings->yourls_api)
        return error_set(x->task.error, ST_NOT_FOUND, "the setting yourls_api is off");

    struct yourls_call *call = x->state = arena_new(x->task.arena, struct yourls_call, 1);
    call->action = yourls_action_named(yourls_parameter(x, "action"));

    const enum status status = yourls_answer_begin(x, &call->answer);
    return status == ST_OK ? admit(x) : finish(x, status);
}
