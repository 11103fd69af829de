#include "transfer/backup/backup_accounts.h"

enum { ROWS_PER_READ = 500 };

enum status backup_accounts(struct task *task, backup_line_sink *sink, void *context)
{
    struct task step = task_with_scratch(task);
    struct keys keys;
    struct users users;

    TRY(store_keys_all(&step, &keys));
    for (size_t i = 0; i < keys.count; i++)
        TRY(sink(&(struct backup_line){ .type = LINE_KEY, .key = keys.items[i] }, context));
    for (struct slice after = SLICE("");;
         after = arena_copy(task->arena, users.items[users.count - 1].name)) {
        arena_reset(step.arena);
        TRY(store_users_after(&step, after, ROWS_PER_READ, &users));
        if (users.count == 0)
            return ST_OK;
        for (size_t i = 0; i < users.count; i++)
            TRY(sink(&(struct backup_line){ .type = LINE_USER, .user = users.items[i] }, context));
    }
}

enum status backup_audit_log(struct task *task, backup_line_sink *sink, void *context)
{
    struct task step = task_with_scratch(task);

    for (struct audit_entry last = { .at_ms = INT64_MAX };; arena_reset(step.arena)) {
        struct audit_entries entries = { 0 };

        TRY(store_audit_before(&step, AUDIT_ACCOUNTS, last.at_ms, last.serial, ROWS_PER_READ,
                               &entries));
        if (entries.count == 0)
            return ST_OK;
        for (size_t i = 0; i < entries.count; i++)
            TRY(sink(&(struct backup_line){ .type = LINE_AUDIT, .audit = entries.items[i] },
                     context));
        last = entries.items[entries.count - 1];
    }
}

enum status backup_webhooks(struct task *task, backup_line_sink *sink, void *context)
{
    struct webhooks webhooks;

    TRY(store_webhooks_read(task, &webhooks));
    for (size_t i = 0; i < webhooks.count; i++)
        TRY(sink(&(struct backup_line){ .type = LINE_WEBHOOK, .webhook = webhooks.items[i] },
                 context));
    return ST_OK;
}
