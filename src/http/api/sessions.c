/* sessions.c: the API's routes for signing in and out. */
#include "auth/sessions.h"

#include "http/browser.h"
#include "http/input.h"
#include "http/routes.h"
#include "http/stages/access.h"
#include "http/stages/throttle.h"
#include "links/password.h"

struct signing_in {
    json_object *members;
    struct slice name, password, key, invitation;
    struct user user;
    struct new_session asked;
};

static enum status answer(struct exchange *x)
{
    const struct new_session *begun = &((const struct signing_in *)x->state)->asked;
    json_object *object = json_root_object(x->task.arena);

    browser_set_cookie(x, SESSION_COOKIE, begun->token,
                       begun->session.expires_ms - begun->session.created_ms);
    session_write(&begun->session, &(struct caller){ .session_id = begun->session.id }, object);
    return reply_json(x, 201, object);
}

static enum status admit(struct exchange *x)
{
    struct signing_in *state = x->state;

    TRY(session_begin(&x->task, &state->user, &state->asked));
    return answer(x);
}

static enum status refuse(struct exchange *x)
{
    return session_refuse(&x->task, &((const struct signing_in *)x->state)->user);
}

/* A name without a password takes as long as one with. An imported hash takes longer, and so is
 * replaced as soon as its password is known. */
static enum status check_password(struct exchange *x)
{
    struct signing_in *state = x->state;
    const struct user *user = &state->user;

    if (user->password_hash.len == 0)
        password_hash(state->password, x->task.arena);
    if (!password_matches(user->password_hash, state->password) || user->disabled)
        return exchange_move(x, LANE_API, refuse);
    if (password_is_bcrypt(user->password_hash))
        state->asked.better_hash = password_hash(state->password, x->task.arena);
    return exchange_move(x, LANE_API, admit);
}

static enum status find_user(struct exchange *x)
{
    struct signing_in *state = x->state;

    TRY(store_user_named(&x->task, state->name, &state->user));
    return exchange_move(x, LANE_COMPUTE, check_password);
}

static enum status use_key(struct exchange *x)
{
    struct signing_in *state = x->state;

    state->asked.method = "key";
    TRY(session_begin_with_key(&x->task, state->key, &state->asked));
    return answer(x);
}

static enum status use_invitation(struct exchange *x)
{
    struct signing_in *state = x->state;

    state->asked.method = "invitation";
    TRY(session_begin_by_invitation(&x->task, state->invitation, state->members, &state->asked));
    return answer(x);
}

static enum status read_members(struct exchange *x, struct signing_in *state)
{
    static const char *const names[] = { "name", "password", "key", "invitation", NULL };
    struct slice *const values[] = { &state->name, &state->password, &state->key,
                                     &state->invitation };
    struct error *error = x->task.error;

    TRY(input_expect_none(x));
    TRY(input_json(x, &state->members));
    TRY(json_expect_members(state->members, names, error));
    for (size_t i = 0; i < COUNT_OF(values); i++)
        TRY(json_member_text(state->members, names[i], error, values[i]));
    state->name = slice_trim(state->name);
    if ((state->name.len > 0) + (state->key.len > 0) + (state->invitation.len > 0) != 1)
        return error_set(error, ST_INVALID,
                         "send either a name and a password, or a key, or an invitation");
    if (state->name.len > 0 && state->password.len == 0)
        return error_in(error, "password", ST_INVALID, "is required");
    return ST_OK;
}

/* The origin is checked so that no other site can sign a visitor in as someone else. */
enum status handle_sign_in(struct exchange *x)
{
    struct signing_in *state = x->state = arena_new(x->task.arena, struct signing_in, 1);

    state->asked = (struct new_session){ "password", .user_agent = x->request.user_agent };
    TRY(access_check_network(x));
    TRY(browser_check_origin(x));
    TRY(read_members(x, state));
    if (state->key.len > 0)
        return exchange_move(x, LANE_API, use_key);
    if (state->invitation.len > 0)
        return exchange_move(x, LANE_SLOW, use_invitation);
    TRY(throttle_sign_in(x, state->name));
    return exchange_move(x, LANE_API, find_user);
}

static enum status name_invited(struct exchange *x)
{
    struct signing_in *state = x->state;
    json_object *result = json_root_object(x->task.arena);

    TRY(session_check_invitation(&x->task, state->invitation, &state->user));
    json_add_text(result, "name", state->user.name);
    return reply_json(x, 200, result);
}

/* This tells no more than signing in with the invitation would. It is a POST so that the secret
 * stays out of access logs. */
enum status handle_check_invitation(struct exchange *x)
{
    struct signing_in *state = x->state = arena_new(x->task.arena, struct signing_in, 1);
    struct error *error = x->task.error;

    TRY(access_check_network(x));
    TRY(input_expect_none(x));
    TRY(input_json(x, &state->members));
    TRY(json_expect_members(state->members, (const char *const[]){ "invitation", NULL }, error));
    TRY(json_member_text(state->members, "invitation", error, &state->invitation));
    if (state->invitation.len == 0)
        return error_in(error, "invitation", ST_INVALID, "is required");
    return exchange_move(x, LANE_API, name_invited);
}

enum status handle_sign_in_methods(struct exchange *x)
{
    json_object *methods = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    json_add_bool(methods, "singleSignOn", x->task.settings->oidc_issuer.len > 0);
    return reply_json(x, 200, methods);
}

enum status handle_list_sessions(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);
    const struct slice name = input_query(x, "name");

    TRY(input_expect(x, (const char *const[]){ "name", NULL }));
    TRY(sessions_list(&x->task, &x->caller, name.len > 0 ? name : x->caller.owner, result));
    return reply_json(x, 200, result);
}

enum status handle_end_session(struct exchange *x)
{
    const struct slice given = routes_argument(x, "{id}");
    const struct slice id = slice_is(given, "current") ? x->caller.session_id : given;

    TRY(input_expect_none(x));
    TRY(sessions_end(&x->task, &x->caller, id));
    if (slice_equal(id, x->caller.session_id))
        browser_set_cookie(x, SESSION_COOKIE, SLICE(""), 0);
    return reply_empty(x, 204);
}
