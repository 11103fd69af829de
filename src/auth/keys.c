#include "auth/keys.h"

#include "auth/audit.h"
#include "auth/secret.h"
#include "auth/standing.h"
#include "base/rfc3339.h"
#include "links/short_url.h"
#include "store/instances.h"
#include "store/migrate.h"
#include "store/sessions.h"
#include "store/users.h"

static void write_domains(const struct task *task, struct slice domains, json_object *array)
{
    for (struct slice name; slice_next_line(&domains, &name);)
        json_add_text(array, NULL,
                      slice_is(name, CALLER_DEFAULT_DOMAIN) ? task->settings->served.first->host
                                                            : name);
}

static void write_terms(const struct task *task, const struct key *key, json_object *object)
{
    json_add_text(object, "owner", key->owner);
    json_add_text(object, "role", key->role);
    json_add_optional_text(object, "label", key->label);
    json_add_time(object, "expireAt", key->expire_ms);
    write_domains(task, key->domains, json_add_array(object, "domains"));

    json_object *buckets = json_add_array(object, "buckets");
    for (struct slice rest = key->buckets, name; slice_next_line(&rest, &name);)
        json_add_text(buckets, NULL, name);
}

static void write_key(const struct task *task, const struct key *key, json_object *object)
{
    json_add_text(object, "id", key->id);
    write_terms(task, key, object);
    json_add_bool(object, "yourlsToken", key->yourls_token.len > 0);
    json_add_time(object, "createdAt", key->created_ms);
    json_add_time(object, "revokedAt", key->revoked_ms);
    json_add_time(object, "lastUsedAt", key->used_ms);
}

static enum status record(struct task *task, const struct caller *by, const char *action,
                          const struct key *key)
{
    json_object *details = json_root_object(task->arena);

    write_terms(task, key, details);
    return audit_record(task, by->name, action, key->id, details);
}

static enum status expect_person_or_manager(struct task *task, const struct caller *caller)
{
    if (!caller->is_person && !caller_manages_accounts(caller))
        return error_set(
            task->error, ST_FORBIDDEN,
            "this needs a person who is signed in, or an admin key without an expiry or domains");
    return ST_OK;
}

static enum status read_domains(struct task *task, json_object *list, struct key *key)
{
    size_t count = 0;

    if (list)
        TRY(json_as_array(list, task->error, &count));
    if (count > KEY_DOMAINS_MAX)
        return error_set(task->error, ST_INVALID, "may list up to %d", KEY_DOMAINS_MAX);
    for (size_t i = 0; i < count; i++) {
        struct slice name;

        TRY(json_as_text(json_object_array_get_idx(list, i), task->error, &name));
        TRY(short_url_domain(task, name, &name));
        name = name.len > 0 ? name : SLICE(CALLER_DEFAULT_DOMAIN);
        if (!slice_has_line(key->domains, name))
            key->domains = text_with_line(task->arena, key->domains, name);
    }
    return ST_OK;
}

static enum status read_buckets(struct task *task, json_object *list, struct key *key)
{
    size_t count = 0;

    if (list)
        TRY(json_as_array(list, task->error, &count));
    if (count > KEY_BUCKETS_MAX)
        return error_set(task->error, ST_INVALID, "may list up to %d", KEY_BUCKETS_MAX);
    if (count > 0 && (!slice_is(key->role, "author") || key->domains.len > 0))
        return error_set(task->error, ST_INVALID,
                         "such a key does nothing else, so leave out its role and domains");
    for (size_t i = 0; i < count; i++) {
        struct slice name;

        TRY(json_as_text(json_object_array_get_idx(list, i), task->error, &name));
        if (!limits_find(&task->settings->limits, RULE_BUCKET, name))
            return error_set(task->error, ST_INVALID, "no bucket is named '%.*s'",
                             SLICE_BRIEF(name));
        if (!slice_has_line(key->buckets, name))
            key->buckets = text_with_line(task->arena, key->buckets, name);
    }
    return ST_OK;
}

static enum status read_expiry(struct task *task, json_object *value, struct key *key)
{
    if (!value)
        return ST_OK;
    TRY(rfc3339_parse(slice_of(json_object_get_string(value)), task->error, &key->expire_ms));
    return key->expire_ms > task->now.unix_ms
               ? ST_OK
               : error_set(task->error, ST_INVALID, "must lie in the future");
}

static enum status read_key(struct task *task, const struct caller *caller, json_object *members,
                            struct key *key)
{
    static const char *const names[] = { "owner",   "role",    "label", "expireAt",
                                         "domains", "buckets", NULL };
    struct error *error = task->error;
    enum role role;

    TRY(json_expect_members(members, names, error));
    TRY(json_member_text(members, "owner", error, &key->owner));
    TRY(json_member_text(members, "role", error, &key->role));
    TRY(json_member_text(members, "label", error, &key->label));
    TRY(error_blame(error, "owner", owner_check(key->owner, error)));
    TRY(error_blame(error, "role", role_parse(key->role, error, &role)));
    TRY(error_blame(error, "expireAt",
                    read_expiry(task, json_object_object_get(members, "expireAt"), key)));
    TRY(error_blame(error, "domains",
                    read_domains(task, json_object_object_get(members, "domains"), key)));
    TRY(error_blame(error, "buckets",
                    read_buckets(task, json_object_object_get(members, "buckets"), key)));
    if (key->label.len > LABEL_MAX_BYTES || !slice_is_printable(key->label))
        return error_in(error, "label", ST_INVALID, "must be text of up to %d bytes",
                        LABEL_MAX_BYTES);
    if (caller->role != ROLE_ADMIN && !slice_equal(key->owner, caller->owner))
        return error_in(error, "owner", ST_FORBIDDEN,
                        "only an admin may issue a key to someone else");
    if (!role_covers(caller->role, role))
        return error_in(error, "role", ST_FORBIDDEN, "would allow what your own role, %s, does not",
                        role_name(caller->role));
    return ST_OK;
}

enum status keys_insert(struct task *task, struct change *change, const struct key *key)
{
    if (key->expire_ms != 0 || key->domains.len > 0)
        TRY(store_instances_shut_out(task, PEOPLE_SCHEMA));
    if (key->buckets.len > 0)
        TRY(store_instances_shut_out(task, PLANS_SCHEMA));
    change_keys(change);
    return store_key_insert(task, key);
}

struct key_change {
    const struct caller *caller;
    struct key key;
};

/* Of the keys that no longer work, the newest are kept. The audit log remembers the rest. */
static enum status make_room(struct task *task, struct slice owner)
{
    struct keys keys;
    size_t in_force = 0, ended = 0;

    TRY(store_keys_of(task, owner, &keys));
    for (size_t i = keys.count; i-- > 0;) {
        if (key_is_in_force(&keys.items[i], task->now.unix_ms))
            in_force++;
        else if (++ended > OWN_KEYS_MAX)
            TRY(store_key_delete(task, keys.items[i].id));
    }
    return in_force < OWN_KEYS_MAX
               ? ST_OK
               : error_set(task->error, ST_CONFLICT, "you have %d keys already: revoke one",
                           OWN_KEYS_MAX);
}

static enum status issue(struct task *task, struct change *change, void *context)
{
    const struct key_change *asked = context;
    const struct caller *caller = asked->caller;
    struct user user;

    TRY(standing_confirm(task, caller));
    TRY(store_user_named(task, asked->key.owner, &user));
    if (user.disabled)
        return error_in(task->error, "owner", ST_CONFLICT, "is disabled");
    if (caller->role != ROLE_ADMIN)
        TRY(make_room(task, caller->owner));
    TRY(keys_insert(task, change, &asked->key));
    return record(task, caller, "key.create", &asked->key);
}

enum status keys_create(struct task *task, const struct caller *caller, json_object *members,
                        struct slice yourls_token, json_object *result)
{
    struct key key = {
        .id = secret_new_id(task->arena),
        .owner = caller->is_person ? caller->owner : SLICE(""),
        .role = caller->role == ROLE_READER ? SLICE("reader") : SLICE("author"),
        .yourls_token = yourls_token,
        .created_ms = task->now.unix_ms,
    };
    struct slice secret = yourls_token;

    TRY(expect_person_or_manager(task, caller));
    TRY(read_key(task, caller, members, &key));
    if (secret.len == 0)
        secret = text_format(task->arena, "rnl_%s", secret_new(task->arena).ptr);
    else if (secret.len < TOKEN_MIN_BYTES || secret.len > TOKEN_MAX_BYTES ||
             !slice_is_printable(secret) || slice_has(secret, ' '))
        return error_set(task->error, ST_INVALID,
                         "a YOURLS token has %d to %d characters, and no spaces", TOKEN_MIN_BYTES,
                         TOKEN_MAX_BYTES);
    key.digest = hash_digest(secret);

    TRY(change_run(task, issue, &(struct key_change){ caller, key }));
    write_key(task, &key, result);
    json_add_text(result, "key", secret);
    return ST_OK;
}

enum status keys_list(struct task *task, const struct caller *caller, json_object *result)
{
    struct keys keys;

    TRY(expect_person_or_manager(task, caller));
    TRY(caller->role == ROLE_ADMIN ? store_keys_all(task, &keys)
                                   : store_keys_of(task, caller->owner, &keys));

    json_object *items = json_add_array(result, "items");
    for (size_t i = 0; i < keys.count; i++)
        write_key(task, &keys.items[i], json_add_object(items, NULL));
    return ST_OK;
}

static enum status revoke_key(struct task *task, const struct caller *by, struct key key)
{
    key.revoked_ms = task->now.unix_ms;
    TRY(store_key_update(task, &key));
    TRY(store_sessions_delete_of_key(task, key.owner, key.id));
    return record(task, by, "key.revoke", &key);
}

static enum status revoke(struct task *task, struct change *change, void *context)
{
    const struct key_change *asked = context;
    struct key key;

    TRY(standing_confirm(task, asked->caller));
    TRY(store_key_by_id(task, asked->key.id, &key));
    if (key.id.len == 0 ||
        (asked->caller->role != ROLE_ADMIN && !slice_equal(key.owner, asked->caller->owner)))
        return error_set(task->error, ST_NOT_FOUND, "there is no such key");
    change_keys(change);
    return key.revoked_ms == 0 ? revoke_key(task, asked->caller, key) : ST_OK;
}

enum status keys_revoke(struct task *task, const struct caller *caller, struct slice id)
{
    TRY(expect_person_or_manager(task, caller));
    return change_run(task, revoke, &(struct key_change){ caller, .key.id = id });
}

enum status keys_lower(struct task *task, const struct caller *by, struct slice owner,
                       enum role most)
{
    struct keys keys;

    TRY(store_keys_of(task, owner, &keys));
    for (struct key *key = keys.items; key < keys.items + keys.count; key++) {
        enum role role = ROLE_ANONYMOUS;

        if (key->revoked_ms != 0 ||
            (role_parse(key->role, task->error, &role) == ST_OK && role_covers(most, role)))
            continue;
        if (most == ROLE_ANONYMOUS || !role_covers(role, most)) {
            TRY(revoke_key(task, by, *key));
            continue;
        }
        key->role = slice_of(role_name(most));
        TRY(store_key_update(task, key));
        TRY(record(task, by, "key.edit", key));
    }
    return ST_OK;
}
