#include "auth/sessions.h"

#include <sys/param.h>

#include "auth/audit.h"
#include "auth/identify.h"
#include "auth/secret.h"
#include "auth/user_change.h"
#include "auth/user_input.h"
#include "store/keys.h"
#include "visitor/classify.h"

/* Such as "Firefox on Linux": enough to tell one's own sessions apart. */
static struct slice browser_of(struct slice user_agent, struct arena *arena)
{
    const struct agent agent = classify_agent(user_agent);
    const struct slice browser = classify_name(AGENT_BROWSER, agent.browser);
    const struct slice system = classify_name(AGENT_SYSTEM, agent.system);

    return text_format(arena, "%.*s%s%.*s", SLICE_ARG(browser),
                       browser.len > 0 && system.len > 0 ? " on " : "", SLICE_ARG(system));
}

struct beginning {
    struct new_session *asked;
    const struct user *user; /* NULL for a key's. */
    struct slice by;
};

static void prepare(struct task *task, struct slice owner, struct new_session *asked)
{
    asked->token = secret_new(task->arena);
    asked->session = (struct session){
        .id = secret_new_id(task->arena),
        .digest = secret_digest(asked->token, task->arena),
        .owner = owner,
        .method = slice_of(asked->method),
        .browser = browser_of(asked->user_agent, task->arena),
        .created_ms = task->now.unix_ms,
        .expires_ms = task->now.unix_ms + task->settings->session_lifetime,
    };
}

static enum status record(struct task *task, struct slice by, const char *action,
                          const struct session *session)
{
    json_object *details = json_root_object(task->arena);

    json_add_text(details, "method", session->method);
    json_add_optional_text(details, "browser", session->browser);
    return audit_record(task, by, action, session->owner, details);
}

static enum status insert(struct task *task, void *context)
{
    const struct beginning *beginning = context;

    if (beginning->user)
        TRY(store_user_sign_in(task, beginning->user, beginning->asked->better_hash));
    TRY(store_session_insert(task, &beginning->asked->session));
    return record(task, beginning->by, "sign-in", &beginning->asked->session);
}

enum status session_begin(struct task *task, const struct user *user, struct new_session *asked)
{
    prepare(task, user->name, asked);
    return db_transact(task, insert, &(struct beginning){ asked, user, user->name });
}

enum status session_begin_with_key(struct task *task, struct slice secret,
                                   struct new_session *asked)
{
    struct session *session = &asked->session;
    struct caller caller;
    struct key key;

    TRY(identify_key(task, secret, &caller));
    if (caller.buckets.len > 0)
        return error_set(task->error, ST_FORBIDDEN,
                         "a key that is confined to buckets cannot sign in");
    TRY(store_key_by_digest(task, hash_digest(secret), &key));
    prepare(task, caller.owner, asked);
    if (key.id.len == 0)
        return error_set(task->error, ST_UNAUTHORIZED, "the key is unknown");
    session->key_id = key.id;
    session->expires_ms = MIN(session->expires_ms, key.expire_ms ?: INT64_MAX);
    return db_transact(task, insert, &(struct beginning){ asked, NULL, caller.name });
}

struct acceptance {
    struct slice digest, password_hash;
    struct new_session *asked;
};

static enum status find_invited(struct task *task, struct slice digest, struct user *out)
{
    TRY(store_user_invited(task, digest, out));
    if (out->name.len == 0 || out->disabled || out->invitation_expires_ms <= task->now.unix_ms)
        return error_in(task->error, "invitation", ST_UNAUTHORIZED,
                        "has been used, or has expired: ask an admin for a new one");
    return ST_OK;
}

static enum status accept_invitation(struct task *task, struct change *change, void *context)
{
    const struct acceptance *acceptance = context;
    struct user before;

    TRY(find_invited(task, acceptance->digest, &before));

    const struct caller self = { .name = before.name };
    struct user after = before;
    after.invitation = SLICE("");
    if (acceptance->password_hash.len > 0)
        after.password_hash = acceptance->password_hash;
    TRY(user_change_apply(task, change, (struct user_change){ &self, &before, &after, false }));
    prepare(task, after.name, acceptance->asked);
    return insert(task, &(struct beginning){ acceptance->asked, &after, after.name });
}

enum status session_check_invitation(struct task *task, struct slice token, struct user *out)
{
    return find_invited(task, secret_digest(token, task->arena), out);
}

enum status session_begin_by_invitation(struct task *task, struct slice token, json_object *members,
                                        struct new_session *asked)
{
    struct acceptance acceptance = { secret_digest(token, task->arena), .asked = asked };

    /* Before a stranger can have anything hashed, or make writers wait. */
    TRY(find_invited(task, acceptance.digest, &(struct user){ 0 }));
    TRY(user_read_password(task, json_object_object_get(members, "password"),
                           &acceptance.password_hash));
    return change_run(task, accept_invitation, &acceptance);
}

/* What was typed as a name may be a password, so only a user's is kept. */
static enum status record_refusal(struct task *task, void *user)
{
    return audit_record(task, SLICE(""), "sign-in.refused", ((const struct user *)user)->name,
                        NULL);
}

enum status session_refuse(struct task *task, const struct user *user)
{
    /* A failure must not tell a wrong password from a right one for free. */
    (void)!db_transact(task, record_refusal, (void *)user);
    return error_set(task->error, ST_UNAUTHORIZED, "the name or the password is wrong");
}

void session_write(const struct session *session, const struct caller *caller, json_object *object)
{
    json_add_text(object, "id", session->id);
    json_add_text(object, "name", session->owner);
    json_add_text(object, "method", session->method);
    json_add_optional_text(object, "browser", session->browser);
    json_add_time(object, "createdAt", session->created_ms);
    json_add_time(object, "expiresAt", session->expires_ms);
    json_add_bool(object, "current", slice_equal(session->id, caller->session_id));
}

static bool may_manage(const struct caller *caller, const struct session *session)
{
    return caller_manages_accounts(caller) || slice_equal(session->id, caller->session_id) ||
           (caller->is_person && slice_equal(session->owner, caller->owner));
}

enum status sessions_list(struct task *task, const struct caller *caller, struct slice owner,
                          json_object *result)
{
    struct sessions sessions;

    if (!slice_equal(owner, caller->owner) && !caller_manages_accounts(caller))
        return error_in(task->error, "name", ST_FORBIDDEN,
                        "only an admin may see another person's sessions");
    TRY(store_sessions_of(task, owner, &sessions));

    json_object *items = json_add_array(result, "items");
    for (size_t i = 0; i < sessions.count; i++)
        if (may_manage(caller, &sessions.items[i]))
            session_write(&sessions.items[i], caller, json_add_object(items, NULL));
    return ST_OK;
}

struct ending {
    const struct caller *caller;
    struct session session;
};

static enum status end(struct task *task, void *context)
{
    const struct ending *ending = context;

    TRY(store_session_delete(task, ending->session.id));
    return record(task, ending->caller->name, "sign-out", &ending->session);
}

enum status sessions_end(struct task *task, const struct caller *caller, struct slice id)
{
    struct ending ending = { .caller = caller };

    TRY(store_session_by_id(task, id, &ending.session));
    if (ending.session.id.len == 0 || !may_manage(caller, &ending.session))
        return error_set(task->error, ST_NOT_FOUND, "there is no such session");

    const enum status status = db_transact(task, end, &ending);
    identify_forget_session(task, ending.session.digest);
    return status;
}
