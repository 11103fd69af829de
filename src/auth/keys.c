#include "auth/keys.h"

#include <stdio.h>
#include <string.h>

#include "auth/key_cache.h"
#include "links/change.h"
#include "links/code.h"

/* 190 random bits cannot be searched for, so a quick hash is enough to store. */
enum { SECRET_LENGTH = 32, ID_LENGTH = 8 };

static void write_key(const struct key *key, json_object *object)
{
    json_add_text(object, "id", key->id);
    json_add_text(object, "owner", key->owner);
    json_add_text(object, "role", key->role);
    json_add_optional_text(object, "label", key->label);
    json_add_bool(object, "yourlsToken", key->yourls_token.len > 0);
    json_add_time(object, "createdAt", key->created_ms);
    json_add_time(object, "revokedAt", key->revoked_ms);
}

static enum status read_key(json_object *members, struct error *error, struct key *key)
{
    static const char *const names[] = { "owner", "role", "label", NULL };
    enum role role;

    TRY(json_expect_members(members, names, error));
    TRY(json_member_text(members, "owner", error, &key->owner));
    TRY(json_member_text(members, "role", error, &key->role));
    TRY(json_member_text(members, "label", error, &key->label));
    TRY(error_blame(error, "owner", owner_check(key->owner, error)));
    TRY(error_blame(error, "role", role_parse(key->role, error, &role)));
    if (key->label.len > LABEL_MAX_BYTES || !slice_is_printable(key->label))
        return error_in(error, "label", ST_INVALID, "must be text of up to %d bytes",
                        LABEL_MAX_BYTES);
    return ST_OK;
}

static enum status insert(struct task *task, struct change *change, void *key)
{
    change_keys(change);
    return store_key_insert(task, key);
}

enum status keys_create(struct task *task, json_object *members, struct slice yourls_token,
                        json_object *result)
{
    struct key key = {
        .id = code_random(ID_LENGTH, BASE62, task->arena),
        .role = SLICE("author"),
        .yourls_token = yourls_token,
        .created_ms = task->now.unix_ms,
    };
    struct slice secret = yourls_token;

    TRY(read_key(members, task->error, &key));
    if (secret.len == 0)
        secret = text_format(task->arena, "rnl_%.*s", SECRET_LENGTH,
                             code_random(SECRET_LENGTH, BASE62, task->arena).ptr);
    else if (secret.len < TOKEN_MIN_BYTES || secret.len > TOKEN_MAX_BYTES ||
             !slice_is_printable(secret) || slice_has(secret, ' '))
        return error_set(task->error, ST_INVALID,
                         "a YOURLS token has %d to %d characters, and no spaces", TOKEN_MIN_BYTES,
                         TOKEN_MAX_BYTES);
    key.digest = hash_digest(secret);

    TRY(change_run(task, insert, &key));
    write_key(&key, result);
    json_add_text(result, "key", secret);
    return ST_OK;
}

enum status keys_list(struct task *task, json_object *result)
{
    struct keys keys;

    TRY(store_keys_all(task, &keys));

    json_object *items = json_add_array(result, "items");
    for (size_t i = 0; i < keys.count; i++)
        write_key(&keys.items[i], json_add_object(items, NULL));
    return ST_OK;
}

static enum status revoke(struct task *task, struct change *change, void *id)
{
    change_keys(change);
    return store_key_revoke(task, *(struct slice *)id);
}

enum status keys_revoke(struct task *task, struct slice id)
{
    return change_run(task, revoke, &id);
}

/* The answer about a secret, right or wrong. */
struct check {
    enum role role; /* ROLE_ANONYMOUS: no such key. */
    char id[17], owner[65];
};

static enum status read_check(struct task *task, struct slice secret, struct counter *counter,
                              struct slice *out)
{
    struct check *check = arena_new(task->arena, struct check, 1);
    struct key key;

    TRY(store_key_find(task, hash_digest(secret), counter, &key));
    if (key.id.len > 0 && role_parse(key.role, task->error, &check->role) == ST_OK) {
        snprintf(check->id, sizeof check->id, "%s", key.id.ptr);
        snprintf(check->owner, sizeof check->owner, "%s", key.owner.ptr);
    }
    *out = BYTES_OF(*check);
    return ST_OK;
}

enum status keys_identify(struct task *task, struct slice secret, struct caller *out)
{
    struct slice answer;
    struct check check;

    TRY(key_cache_get(task, SLICE("/keys"), secret, read_check, &answer));
    INSIST(answer.len == sizeof check);
    memcpy(&check, answer.ptr, sizeof check);
    if (check.role == ROLE_ANONYMOUS)
        return error_set(task->error, ST_UNAUTHORIZED, "the key is unknown or revoked");

    *out = (struct caller){
        .role = check.role,
        .owner = arena_copy(task->arena, slice_of(check.owner)),
        .name = text_format(task->arena, "%s (key %s)", check.owner, check.id),
    };
    return ST_OK;
}
