#include "store/webhooks.h"

#define COLUMNS                                                                             \
    "id, url, label, format, secret, events, disabled, created_at, position, behind_since," \
    " failures, error"

/* Each id is written out. In a join, MariaDB would walk through the deliveries that have ended. */
static enum status read_retries(struct task *task, struct webhooks webhooks)
{
    struct text query = text_in(task->arena);

    for (size_t i = 0; i < webhooks.count; i++) {
        text_str(&query, i == 0 ? "SELECT " : ", ");
        sql_add(&query, "(SELECT MIN(due_at) FROM webhook_deliveries WHERE webhook_id = ?)",
                sql_bytes(webhooks.items[i].id));
    }
    TRY(db_run(task, text_slice(&query)));
    INSIST(db_next(task));
    for (unsigned i = 0; i < webhooks.count; i++)
        webhooks.items[i].retry_ms = db_int(task, i);
    return ST_OK;
}

enum status store_webhooks_read(struct task *task, struct webhooks *out)
{
    TRY(db_query(task, "SELECT " COLUMNS " FROM webhooks ORDER BY created_at, id"));
    *out = (struct webhooks){ arena_new(task->arena, struct webhook, db_row_count(task)), 0 };
    while (db_next(task))
        out->items[out->count++] = (struct webhook){
            .id = db_copy(task, 0),
            .url = db_copy(task, 1),
            .label = db_copy(task, 2),
            .format = db_copy(task, 3),
            .secret = db_copy(task, 4),
            .events = db_copy(task, 5),
            .disabled = db_int(task, 6) != 0,
            .created_ms = db_int(task, 7),
            .progress = { db_int(task, 8), db_int(task, 9), db_int(task, 10), db_copy(task, 11) },
        };
    return out->count > 0 ? read_retries(task, *out) : ST_OK;
}

struct webhook *webhooks_find(struct webhooks webhooks, struct slice id)
{
    for (size_t i = 0; i < webhooks.count; i++)
        if (slice_equal(webhooks.items[i].id, id))
            return &webhooks.items[i];
    return NULL;
}

enum status store_webhook_put(struct task *task, const struct webhook *w)
{
    return db_query(task,
                    "INSERT INTO webhooks (" COLUMNS
                    ") VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0, 0, '')"
                    " ON DUPLICATE KEY UPDATE url = VALUE(url), label = VALUE(label),"
                    " format = VALUE(format), secret = VALUE(secret), events = VALUE(events),"
                    " disabled = VALUE(disabled)",
                    sql_bytes(w->id), sql_bytes(w->url), sql_bytes(w->label), sql_bytes(w->format),
                    sql_bytes(w->secret), sql_bytes(w->events), sql_int(w->disabled),
                    sql_int(w->created_ms), sql_int(w->progress.position));
}

enum status store_webhook_delete(struct task *task, struct slice id)
{
    return db_query(task, "DELETE FROM webhooks WHERE id = ?", sql_bytes(id));
}

enum status store_webhook_advance(struct task *task, const struct webhook *webhook, int64_t from)
{
    const struct webhook_progress *p = &webhook->progress;

    TRY(db_query(task,
                 "UPDATE webhooks SET position = ?, behind_since = ?, failures = ?, error = ?,"
                 " disabled = disabled OR ? WHERE id = ? AND position = ?",
                 sql_int(p->position), sql_int(p->behind_ms), sql_int(p->failures),
                 sql_bytes(p->error), sql_int(webhook->disabled), sql_bytes(webhook->id),
                 sql_int(from)));
    return db_row_count(task) > 0 ? ST_OK : ST_STALE;
}
