/* restore_accounts.c: the keys, people, audit log and webhooks of a backup. */
#include "auth/keys.h"
#include "transfer/backup/restore.h"
#include "webhooks/webhooks.h"

static const struct key *find_conflicting_key(struct keys keys, const struct key *key)
{
    for (const struct key *other = keys.items; other < keys.items + keys.count; other++)
        if (slice_equal(other->id, key->id) ||
            slice_equal(BYTES_OF(other->digest), BYTES_OF(key->digest)))
            return other;
    return NULL;
}

enum status restore_keys(struct task *task, struct change *change, void *restorings)
{
    const struct restorings *lines = restorings;
    struct keys stored;

    TRY(store_keys_all(task, &stored));
    for (size_t i = 0; i < lines->count; i++) {
        struct restoring *item = lines->items[i];
        const struct key *key = &item->line.key, *rival = find_conflicting_key(stored, key);

        item->is_new = !rival;
        if (rival && !slice_equal(BYTES_OF(rival->digest), BYTES_OF(key->digest)))
            item->conflict = SLICE("conflict: another key has this id");
        else if (rival && key->revoked_ms != 0 && rival->revoked_ms == 0)
            item->conflict = text_format(task->arena,
                                         "conflict: the key %.*s is revoked in the backup, and "
                                         "still in force here: revoke it",
                                         SLICE_ARG(rival->id));
        if (rival || !change)
            continue;

        enum status status = keys_insert(task, change, key);
        if (status == ST_CONFLICT)
            item->conflict = text_format(task->arena, "conflict: %s", task->error->detail);
        else
            TRY(status);
    }
    return ST_OK;
}

static enum status find_user_conflict(struct task *task, struct restoring *item)
{
    const struct user *user = &item->line.user;
    struct user rival;

    TRY(store_user_named(task, user->name, &rival));
    item->is_new = rival.name.len == 0;
    if (!item->is_new && user->disabled && !rival.disabled)
        item->conflict = text_format(
            task->arena, "conflict: %s is disabled in the backup, and not here: disable them",
            user->name.ptr);
    if (!item->is_new || user->subject.len == 0)
        return ST_OK;
    TRY(store_user_known_as(task, user->issuer, user->subject, &rival));
    if (rival.name.len > 0)
        item->conflict = text_format(
            task->arena, "conflict: single sign-on knows this person as %s here", rival.name.ptr);
    return ST_OK;
}

enum status restore_users(struct task *task, struct change *change, void *restorings)
{
    const struct restorings *lines = restorings;

    for (size_t i = 0; i < lines->count; i++) {
        struct restoring *item = lines->items[i];

        TRY(find_user_conflict(task, item));
        if (!change || !item->is_new || item->conflict.len > 0)
            continue;
        change_keys(change);
        TRY(store_user_put(task, &item->line.user));
    }
    return ST_OK;
}

enum status restore_audit_log(struct task *task, struct change *change, void *restorings)
{
    const struct restorings *lines = restorings;

    for (size_t i = 0; i < lines->count; i++)
        TRY(store_audit_add(task, &lines->items[i]->line.audit));
    return ST_OK;
}

enum status restore_webhooks(struct task *task, struct change *change, void *restorings)
{
    const struct restorings *lines = restorings;
    struct webhooks stored;

    TRY(store_webhooks_read(task, &stored));
    for (size_t i = 0; i < lines->count; i++) {
        struct webhook webhook = lines->items[i]->line.webhook;

        if (!webhooks_find(stored, webhook.id))
            TRY(webhooks_insert(task, change, &webhook));
    }
    return ST_OK;
}
