/* users.c: the API's routes for people, and for the audit log. */
#include "auth/users.h"

#include "auth/audit.h"
#include "http/input.h"
#include "http/routes.h"
#include "http/stages/throttle.h"

enum status handle_list_users(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena);

    TRY(input_expect(x, (const char *const[]){ "limit", "cursor", NULL }));
    TRY(users_list(&x->task, &x->caller, input_parameters(x), page));
    return reply_json(x, 200, page);
}

enum status handle_create_user(struct exchange *x)
{
    json_object *members, *user = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(input_json(x, &members));
    TRY(users_create(&x->task, &x->caller, members, user));
    return reply_json(x, 201, user);
}

enum status handle_get_user(struct exchange *x)
{
    json_object *user = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(users_get(&x->task, &x->caller, routes_argument(x, "{name}"), user));
    return reply_json(x, 200, user);
}

static enum status read_request(struct exchange *x, struct user_request *out)
{
    *out = (struct user_request){ &x->caller, .name = routes_argument(x, "{name}") };
    TRY(input_expect(x, (const char *const[]){ "force", NULL }));
    return input_flag(x, "force", &out->is_forced);
}

static enum status patch_user(struct exchange *x)
{
    json_object *user = json_root_object(x->task.arena);
    struct user_request request;

    TRY(read_request(x, &request));
    TRY(users_edit(&x->task, request, x->state, user));
    return reply_json(x, 200, user);
}

enum status handle_patch_user(struct exchange *x)
{
    json_object *members;

    TRY(input_json(x, &members));
    x->state = members;
    if (!json_object_object_get_ex(members, "password", NULL))
        return patch_user(x);
    if (x->caller.is_person && slice_equal(routes_argument(x, "{name}"), x->caller.owner))
        TRY(throttle_sign_in(x, x->caller.owner));
    return exchange_move(x, LANE_SLOW, patch_user);
}

enum status handle_delete_user(struct exchange *x)
{
    struct user_request request;

    TRY(read_request(x, &request));
    TRY(users_delete(&x->task, request));
    return reply_empty(x, 204);
}

enum status handle_invite_user(struct exchange *x)
{
    json_object *user = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(users_invite(
        &x->task, (struct user_request){ &x->caller, .name = routes_argument(x, "{name}") }, user));
    return reply_json(x, 201, user);
}

enum status handle_audit(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena);

    TRY(input_expect(x, (const char *const[]){ AUDIT_NAMES, NULL }));
    TRY(audit_list(&x->task, input_parameters(x), page));
    return reply_json(x, 200, page);
}
