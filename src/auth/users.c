#include "auth/users.h"

#include "auth/secret.h"
#include "auth/standing.h"
#include "auth/user_change.h"
#include "auth/user_input.h"
#include "base/number.h"
#include "links/password.h"

enum { PAGE_DEFAULT = 200, PAGE_MAX = 1000 };

struct editing {
    struct user_request request;
    json_object *members; /* May be NULL. */
    bool sets_password;
    struct slice password_hash;
    struct slice token; /* Of a new invitation; may be empty. */
    struct user user;
};

static bool is_self(const struct caller *caller, struct slice name)
{
    return caller->is_person && slice_equal(caller->owner, name);
}

static enum status find(struct task *task, struct slice name, struct user *out)
{
    TRY(store_user_named(task, name, out));
    return out->name.len > 0 ? ST_OK
                             : error_set(task->error, ST_NOT_FOUND, "there is no such user");
}

static enum status alter(struct task *task, struct editing *editing)
{
    struct user *user = &editing->user;

    if (editing->members)
        TRY(user_read(task, editing->members, user));
    if (editing->sets_password)
        user->password_hash = editing->password_hash;
    if (editing->sets_password || user->disabled)
        user->invitation = SLICE("");
    if (editing->token.len > 0 && user->disabled)
        return error_set(task->error, ST_CONFLICT, "someone who is disabled cannot be invited");
    if (editing->token.len > 0) {
        user->invitation = secret_digest(editing->token, task->arena);
        user->invitation_expires_ms = task->now.unix_ms + task->settings->invitation_lifetime;
    }
    return ST_OK;
}

/* The token is in the fragment, which reaches no server's log. */
static void write_result(struct task *task, const struct editing *editing, json_object *result)
{
    user_write(task, &editing->user, result);
    if (editing->token.len > 0)
        json_add_text(result, "invitation",
                      text_format(task->arena, "%sadmin/#/invitation/%s",
                                  task->settings->served.first->prefix.ptr, editing->token.ptr));
}

static enum status apply_creation(struct task *task, struct change *change, void *context)
{
    struct editing *editing = context;

    TRY(standing_confirm(task, editing->request.caller));
    TRY(store_user_named(task, editing->request.name, &editing->user));
    if (editing->user.name.len > 0)
        return error_in(task->error, "name", ST_CONFLICT, "is taken");
    editing->user =
        (struct user){ editing->request.name, SLICE("author"), .created_ms = task->now.unix_ms };
    TRY(alter(task, editing));
    return user_change_apply(
        task, change, (struct user_change){ editing->request.caller, .after = &editing->user });
}

enum status users_create(struct task *task, const struct caller *caller, json_object *members,
                         json_object *result)
{
    struct editing editing = { { .caller = caller }, members, .sets_password = true };
    struct error *error = task->error;

    TRY(caller_expect_manager(caller, task->error));
    TRY(json_expect_members(members, (const char *const[]){ "name", USER_EDIT_NAMES, NULL },
                            error));
    TRY(json_member_text(members, "name", error, &editing.request.name));
    TRY(error_blame(error, "name", owner_check(editing.request.name, error)));
    TRY(user_read_password(task, json_object_object_get(members, "password"),
                           &editing.password_hash));
    if (editing.password_hash.len == 0 &&
        !json_object_get_boolean(json_object_object_get(members, "disabled")))
        editing.token = secret_new(task->arena);
    TRY(change_run(task, apply_creation, &editing));
    write_result(task, &editing, result);
    return ST_OK;
}

enum status users_get(struct task *task, const struct caller *caller, struct slice name,
                      json_object *result)
{
    struct user user;

    if (!is_self(caller, name))
        TRY(caller_expect_manager(caller, task->error));
    TRY(find(task, name, &user));
    user_write(task, &user, result);
    return ST_OK;
}

enum status users_list(struct task *task, const struct caller *caller, struct form form,
                       json_object *result)
{
    int64_t limit = PAGE_DEFAULT;
    struct users users;

    TRY(caller_expect_manager(caller, task->error));
    TRY(number_read("limit", form_value(form, "limit"), 1, PAGE_MAX, task->error, &limit));
    TRY(store_users_after(task, form_value(form, "cursor"), (size_t)limit + 1, &users));

    json_object *items = json_add_array(result, "items");
    for (size_t i = 0; i < users.count && i < (size_t)limit; i++)
        user_write(task, &users.items[i], json_add_object(items, NULL));
    json_add_optional_text(result, "next",
                           users.count > (size_t)limit ? users.items[limit - 1].name : SLICE(""));
    return ST_OK;
}

static enum status apply_edit(struct task *task, struct change *change, void *context)
{
    struct editing *editing = context;
    struct user before;

    TRY(standing_confirm(task, editing->request.caller));
    TRY(find(task, editing->request.name, &before));
    editing->user = before;
    TRY(alter(task, editing));
    return user_change_apply(task, change,
                             (struct user_change){ editing->request.caller, &before, &editing->user,
                                                   editing->request.is_forced });
}

/* So that a browser left open does not hand over the account. */
static enum status check_current_password(struct task *task, const struct caller *caller,
                                          json_object *members)
{
    struct slice given = SLICE("");
    struct user user;

    TRY(json_member_text(members, "currentPassword", task->error, &given));
    TRY(find(task, caller->owner, &user));
    if (user.password_hash.len == 0 && caller->role != ROLE_ADMIN &&
        (user.subject.len > 0 || caller->session_id.len == 0))
        return error_in(task->error, "password", ST_FORBIDDEN,
                        "would outlast your single sign-on, so only an admin may give you one");
    if (user.password_hash.len > 0 && !password_matches(user.password_hash, given))
        return error_in(task->error, "currentPassword", ST_UNAUTHORIZED, "is not your password");
    return ST_OK;
}

enum status users_edit(struct task *task, struct user_request request, json_object *members,
                       json_object *result)
{
    json_object *password = NULL;
    struct editing editing = { request, members,
                               .sets_password =
                                   json_object_object_get_ex(members, "password", &password) };
    const int own_members = 1 + json_object_object_get_ex(members, "currentPassword", NULL);

    TRY(json_expect_members(
        members, (const char *const[]){ USER_EDIT_NAMES, "currentPassword", NULL }, task->error));
    if (!is_self(request.caller, request.name) || !password ||
        json_object_object_length(members) > own_members)
        TRY(caller_expect_manager(request.caller, task->error));
    if (editing.sets_password && is_self(request.caller, request.name))
        TRY(check_current_password(task, request.caller, members));
    TRY(user_read_password(task, password, &editing.password_hash));
    TRY(change_run(task, apply_edit, &editing));
    write_result(task, &editing, result);
    return ST_OK;
}

enum status users_invite(struct task *task, struct user_request request, json_object *result)
{
    struct editing editing = { request, .token = secret_new(task->arena) };

    TRY(caller_expect_manager(request.caller, task->error));
    TRY(change_run(task, apply_edit, &editing));
    write_result(task, &editing, result);
    return ST_OK;
}

static enum status apply_deletion(struct task *task, struct change *change, void *context)
{
    const struct user_request *request = context;
    struct user user;

    TRY(standing_confirm(task, request->caller));
    TRY(find(task, request->name, &user));
    return user_change_apply(
        task, change, (struct user_change){ request->caller, &user, NULL, request->is_forced });
}

enum status users_delete(struct task *task, struct user_request request)
{
    TRY(caller_expect_manager(request.caller, task->error));
    return change_run(task, apply_deletion, &request);
}
