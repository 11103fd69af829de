#include "keys/keys.h"

#include <stdio.h>
#include <string.h>

#include "base/metrics.h"
#include "links/change.h"
#include "links/code.h"
#include "links/hot.h"
#include "links/view.h"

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

static enum status read_member(json_object *members, const char *name, struct error *error,
                               struct slice *out)
{
    json_object *value = json_object_object_get(members, name);

    return value ? error_blame(error, name, json_as_text(value, error, out)) : ST_OK;
}

static enum status read_key(json_object *members, struct error *error, struct key *key)
{
    static const char *const names[] = { "owner", "role", "label", NULL };
    enum role role;

    TRY(json_expect_members(members, names, error));
    TRY(read_member(members, "owner", error, &key->owner));
    TRY(read_member(members, "role", error, &key->role));
    TRY(read_member(members, "label", error, &key->label));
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

/* The hot cache's value for a secret, right or wrong. */
struct check {
    int64_t read_at;
    enum role role; /* ROLE_ANONYMOUS: no such key. */
    char id[17], owner[65];
};

static bool recall(struct task *task, struct hash identity, struct check *out)
{
    const struct view *view = task->shared->view;
    const struct sight sight = view_sight(view, task->now.ns);
    struct slice bytes;

    if (sight.trust == TRUST_NOTHING ||
        !hot_get(task->shared->hot, view_hot_key(identity, sight.epoch), task->arena, &bytes) ||
        bytes.len != sizeof *out)
        return false;
    memcpy(out, bytes.ptr, sizeof *out);
    return out->read_at >= view->keys_floor;
}

static enum status look_up(struct task *task, struct slice secret, struct hash identity,
                           struct check *out)
{
    struct counter counter;
    struct key key;

    metrics_count(task, METRIC_KEY_QUERIES);
    TRY(store_key_find(task, hash_digest(secret), &counter, &key));

    memset(out, 0, sizeof *out);
    out->read_at = counter.last_change;
    if (key.id.len > 0 && role_parse(key.role, task->error, &out->role) == ST_OK) {
        snprintf(out->id, sizeof out->id, "%s", key.id.ptr);
        snprintf(out->owner, sizeof out->owner, "%s", key.owner.ptr);
    }
    hot_put(task->shared->hot, view_hot_key(identity, counter.epoch), BYTES_OF(*out));
    return ST_OK;
}

enum status keys_identify(struct task *task, struct slice secret, struct caller *out)
{
    /* Keys share the hot cache with links, under a domain that no link can have. */
    const struct hash identity =
        view_identify(task->shared, (struct link_key){ .domain = SLICE("/keys"), .code = secret });
    struct check check;

    if (!recall(task, identity, &check))
        TRY(task->db ? look_up(task, secret, identity, &check) : ST_NOT_FOUND);
    if (check.role == ROLE_ANONYMOUS)
        return error_set(task->error, ST_UNAUTHORIZED, "the key is unknown or revoked");

    *out = (struct caller){
        .role = check.role,
        .owner = arena_copy(task->arena, slice_of(check.owner)),
        .name = text_format(task->arena, "%s (key %s)", check.owner, check.id),
    };
    return ST_OK;
}
