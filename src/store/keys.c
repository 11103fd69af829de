#include "store/keys.h"

#include <string.h>

#define KEY_COLUMNS \
    "k.id, k.digest, k.owner, k.role, k.label, k.yourls_token, k.created_at, k.revoked_at"

static struct key read_row(const struct task *task, unsigned first)
{
    struct slice digest = db_bytes(task, first + 1);
    struct key key = {
        .id = db_copy(task, first),
        .owner = db_copy(task, first + 2),
        .role = db_copy(task, first + 3),
        .label = db_copy(task, first + 4),
        .yourls_token = db_copy(task, first + 5),
        .created_ms = db_int(task, first + 6),
        .revoked_ms = db_int(task, first + 7),
    };

    if (digest.len == sizeof key.digest)
        memcpy(&key.digest, digest.ptr, digest.len);
    return key;
}

enum status store_keys_all(struct task *task, struct keys *out)
{
    TRY(db_query(task, "SELECT " KEY_COLUMNS " FROM api_keys k ORDER BY k.created_at, k.id"));
    *out = (struct keys){ .items = arena_new(task->arena, struct key, db_row_count(task)) };
    while (db_next(task))
        out->items[out->count++] = read_row(task, 0);
    return ST_OK;
}

enum status store_key_find(struct task *task, struct hash digest, struct counter *counter,
                           struct key *out)
{
    TRY(db_query(task,
                 "SELECT " COUNTER_COLUMNS ", " KEY_COLUMNS " FROM counter c LEFT JOIN api_keys k"
                 " ON k.digest = ? AND k.revoked_at IS NULL WHERE c.id = 1",
                 sql_bytes(BYTES_OF(digest))));
    TRY(store_counter_next(task, counter));
    *out = read_row(task, COUNTER_COLUMN_COUNT);
    return ST_OK;
}

enum status store_key_insert(struct task *task, const struct key *key)
{
    enum status status =
        db_query(task,
                 "INSERT INTO api_keys (id, digest, owner, role, label, yourls_token, created_at,"
                 " revoked_at) VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                 sql_bytes(key->id), sql_bytes(BYTES_OF(key->digest)), sql_bytes(key->owner),
                 sql_bytes(key->role), sql_bytes(key->label), sql_bytes(key->yourls_token),
                 sql_int(key->created_ms), sql_optional(key->revoked_ms));

    return status == ST_CONFLICT ? error_set(task->error, status, "that key exists already")
                                 : status;
}

enum status store_key_revoke(struct task *task, struct slice id)
{
    TRY(db_query(task, "UPDATE api_keys SET revoked_at = COALESCE(revoked_at, ?) WHERE id = ?",
                 sql_int(task->now.unix_ms), sql_bytes(id)));
    return db_row_count(task) == 1 ? ST_OK
                                   : error_set(task->error, ST_NOT_FOUND, "there is no such key");
}
