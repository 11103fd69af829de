#include "store/pending_events.h"

enum status store_pending_add(struct task *task, const struct pending_event *events, size_t count)
{
    struct sql_rows rows = sql_rows_new(
        task->arena, SLICE("INSERT INTO pending_events (type, due_at, link_id, data)"), 4, count);

    for (const struct pending_event *event = events; event < events + count; event++)
        sql_rows_add(&rows, sql_int(event->type), sql_int(event->due_ms),
                     sql_optional(event->link_id), sql_bytes(event->data));
    return db_insert(task, rows);
}

void store_pending_add_if_exhausted(struct task *task, int64_t link_id, int64_t visits)
{
    db_defer(task,
             sql(task->arena,
                 "INSERT INTO pending_events (type, due_at, link_id) SELECT ?, ?, id FROM links"
                 " WHERE id = ? AND used_visits >= max_visits AND used_visits - ? < max_visits",
                 sql_int(EVENT_LINK_EXHAUSTED), sql_int(task->now.unix_ms), sql_int(link_id),
                 sql_int(visits)));
}

void store_pending_cancel(struct task *task, int64_t link_id, enum event_type type)
{
    db_defer(task, sql(task->arena, "DELETE FROM pending_events WHERE link_id = ? AND type = ?",
                       sql_int(link_id), sql_int(type)));
}

/* A later release may have left types that only it can publish. */
enum status store_pending_due(struct task *task, int64_t link_id, size_t limit,
                              struct pending_events *out)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement,
            "SELECT type, due_at, link_id, data, serial FROM pending_events"
            " WHERE due_at <= ? AND type < ?",
            sql_int(task->now.unix_ms), sql_int(EVENT_TYPE_COUNT));
    if (link_id != 0)
        sql_add(&statement, " AND link_id = ?", sql_int(link_id));
    sql_add(&statement, " ORDER BY due_at, serial LIMIT ?", sql_int((int64_t)limit));
    TRY(db_run(task, text_slice(&statement)));

    *out = (struct pending_events){ 0 };
    while (db_next(task))
        *arena_append(task->arena, out) =
            (struct pending_event){ (enum event_type)db_int(task, 0), db_int(task, 1),
                                    db_int(task, 2), db_copy(task, 3), db_int(task, 4) };
    return ST_OK;
}

enum status store_pending_remove(struct task *task, struct pending_events events)
{
    struct text serials = text_in(task->arena);

    if (events.count == 0)
        return ST_OK;
    for (size_t i = 0; i < events.count; i++)
        sql_list_add(&serials, sql_int(events.items[i].serial));
    return db_query(task, "DELETE FROM pending_events WHERE serial IN ?", sql_list(&serials));
}
