#include "store/deliveries.h"

enum { ROWS_PER_STATEMENT = 5000, SHORT_URL_MAX_BYTES = 2000 };

#define COLUMNS                                                                               \
    "id, event_id, type, created_at, due_at, attempts, attempted_at, took_ms, status, error," \
    " short_url"
#define INSERT "INSERT INTO webhook_deliveries (webhook_id, " COLUMNS ")"

enum status store_deliveries_put(struct task *task, struct slice webhook_id,
                                 struct deliveries deliveries)
{
    struct sql_rows rows = sql_rows_new(task->arena, SLICE(INSERT), 12, deliveries.count);

    rows.tail = SLICE(" ON DUPLICATE KEY UPDATE due_at = VALUE(due_at), attempts = VALUE(attempts),"
                      " attempted_at = VALUE(attempted_at), took_ms = VALUE(took_ms),"
                      " status = VALUE(status), error = VALUE(error)");
    for (const struct delivery *d = deliveries.items; d < deliveries.items + deliveries.count; d++)
        sql_rows_add(&rows, sql_bytes(webhook_id), sql_optional(d->id), sql_int(d->event_id),
                     sql_int(d->type), sql_int(d->created_ms), sql_optional(d->due_ms),
                     sql_int(d->attempts), sql_int(d->attempted_ms), sql_int(d->took_ms),
                     sql_int(d->status), sql_bytes(d->error),
                     sql_bytes(slice_head(d->short_url, SHORT_URL_MAX_BYTES)));
    return db_insert(task, rows);
}

enum status store_delivery_add(struct task *task, struct slice webhook_id, struct delivery *d)
{
    TRY(db_query(task, INSERT " VALUES (?, NULL, ?, ?, ?, ?, 0, 0, 0, 0, '', '') RETURNING id",
                 sql_bytes(webhook_id), sql_int(d->event_id), sql_int(d->type),
                 sql_int(d->created_ms), sql_int(d->due_ms)));
    INSIST(db_next(task));
    d->id = db_int(task, 0);
    return ST_OK;
}

static struct deliveries read_rows(struct task *task)
{
    struct deliveries rows = { arena_new(task->arena, struct delivery, db_row_count(task)), 0 };

    while (db_next(task))
        rows.items[rows.count++] = (struct delivery){
            .id = db_int(task, 0),
            .event_id = db_int(task, 1),
            .type = (enum event_type)db_int(task, 2),
            .created_ms = db_int(task, 3),
            .due_ms = db_int(task, 4),
            .attempts = db_int(task, 5),
            .attempted_ms = db_int(task, 6),
            .took_ms = db_int(task, 7),
            .status = db_int(task, 8),
            .error = db_copy(task, 9),
            .short_url = db_copy(task, 10),
        };
    return rows;
}

/* Here and below: a later release may have left types that this one cannot name. */
enum status store_deliveries_due(struct task *task, struct slice webhook_id, enum retry_kind kind,
                                 size_t limit, struct deliveries *out)
{
    struct text statement = text_in(task->arena);

    text_str(&statement, "SELECT " COLUMNS " FROM webhook_deliveries FORCE INDEX ");
    text_str(&statement, kind == RETRY_FIRST ? "(by_attempts) WHERE attempts IN (0, 1)"
                                             : "(by_due) WHERE attempts > 1");
    sql_add(&statement,
            " AND webhook_id = ? AND due_at <= ? AND type < ? ORDER BY due_at, id LIMIT ?",
            sql_bytes(webhook_id), sql_int(task->now.unix_ms), sql_int(EVENT_TYPE_COUNT),
            sql_int((int64_t)limit));
    TRY(db_run(task, text_slice(&statement)));
    *out = read_rows(task);
    return ST_OK;
}

enum status store_deliveries_list(struct task *task, struct slice webhook_id, int64_t last_id,
                                  size_t limit, struct deliveries *out)
{
    TRY(db_query(task,
                 "SELECT " COLUMNS " FROM webhook_deliveries FORCE INDEX (by_webhook)"
                 " WHERE webhook_id = ? AND id <= ? AND type < ? ORDER BY id DESC LIMIT ?",
                 sql_bytes(webhook_id), sql_int(last_id), sql_int(EVENT_TYPE_COUNT),
                 sql_int((int64_t)limit)));
    *out = read_rows(task);
    return ST_OK;
}

enum status store_deliveries_count_due(struct task *task, struct slice webhook_id, int64_t *out)
{
    TRY(db_query(
        task, "SELECT COUNT(*) FROM webhook_deliveries WHERE webhook_id = ? AND due_at IS NOT NULL",
        sql_bytes(webhook_id)));
    INSIST(db_next(task));
    *out = db_int(task, 0);
    return ST_OK;
}

enum status store_delivery_schedule(struct task *task, int64_t id, int64_t due_ms)
{
    return db_query(task, "UPDATE webhook_deliveries SET due_at = ? WHERE id = ?", sql_int(due_ms),
                    sql_int(id));
}

enum status store_deliveries_last_delivered(struct task *task, struct slice webhook_id,
                                            int64_t *out)
{
    TRY(db_query(task,
                 "SELECT id FROM webhook_deliveries FORCE INDEX (by_due)"
                 " WHERE webhook_id = ? AND due_at IS NULL AND error = '' ORDER BY id DESC LIMIT 1",
                 sql_bytes(webhook_id)));
    *out = db_next(task) ? db_int(task, 0) : 0;
    return ST_OK;
}

enum status store_deliveries_hasten(struct task *task, struct slice webhook_id, int64_t after_id)
{
    return db_query(task,
                    "UPDATE webhook_deliveries SET due_at = ?"
                    " WHERE webhook_id = ? AND due_at > ? AND id > ? ORDER BY due_at DESC LIMIT ?",
                    sql_int(task->now.unix_ms), sql_bytes(webhook_id), sql_int(task->now.unix_ms),
                    sql_int(after_id), sql_int(ROWS_PER_STATEMENT));
}

enum status store_deliveries_trim(struct task *task, struct slice webhook_id)
{
    TRY(db_query(task,
                 "SELECT id FROM webhook_deliveries FORCE INDEX (by_due)"
                 " WHERE webhook_id = ? AND due_at IS NULL ORDER BY id DESC LIMIT 1 OFFSET ?",
                 sql_bytes(webhook_id), sql_int(DELIVERIES_KEPT)));
    if (!db_next(task))
        return ST_OK;
    return db_query(task,
                    "DELETE FROM webhook_deliveries"
                    " WHERE webhook_id = ? AND due_at IS NULL AND id <= ? LIMIT ?",
                    sql_bytes(webhook_id), sql_int(db_int(task, 0)), sql_int(ROWS_PER_STATEMENT));
}

enum status store_deliveries_delete(struct task *task, struct slice webhook_id)
{
    do
        TRY(db_query(task, "DELETE FROM webhook_deliveries WHERE webhook_id = ? LIMIT ?",
                     sql_bytes(webhook_id), sql_int(ROWS_PER_STATEMENT)));
    while (db_row_count(task) == ROWS_PER_STATEMENT);
    return ST_OK;
}
