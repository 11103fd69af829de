#include "store/checks.h"

#include <sys/param.h>

#define COLUMNS                                                                       \
    "link_id, host, priority, due_at, link_digest, plan_digest, strikes, checked_at," \
    " check_remark"

static struct check_rows read_rows(struct task *task)
{
    struct check_rows rows = { arena_new(task->arena, struct check_row, db_row_count(task)), 0 };

    while (db_next(task))
        rows.items[rows.count++] = (struct check_row){
            db_int(task, 0), { db_int(task, 1), db_int(task, 2) },
            db_int(task, 3), db_int(task, 4),
            db_int(task, 5), db_int(task, 6),
            db_int(task, 7), db_copy(task, 8),
        };
    return rows;
}

enum status store_checks_of(struct task *task, struct links links, struct check_rows *out)
{
    struct text ids = text_in(task->arena);

    for (size_t i = 0; i < links.count; i++)
        sql_list_add(&ids, sql_int(links.items[i].id));
    TRY(db_query(task, "SELECT " COLUMNS " FROM link_checks WHERE link_id IN ? ORDER BY link_id",
                 sql_list(&ids)));
    *out = read_rows(task);
    return ST_OK;
}

static bool is_as_late_in_same_queue(const struct check_row *row, const struct check_row *other)
{
    return row->queue.host == other->queue.host && row->queue.priority == other->queue.priority &&
           row->due_ms >= other->due_ms;
}

static enum status wake_queues(struct task *task, struct check_rows rows)
{
    struct sql_rows queues = sql_rows_new(
        task->arena, SLICE("INSERT INTO check_queues (host, priority, due_at)"), 3, rows.count);

    queues.tail = SLICE(" ON DUPLICATE KEY UPDATE due_at = LEAST(due_at, VALUES(due_at))");
    for (const struct check_row *row = rows.items; row < rows.items + rows.count; row++)
        if (row == rows.items || !is_as_late_in_same_queue(row, row - 1))
            sql_rows_add(&queues, sql_int(row->queue.host), sql_int(row->queue.priority),
                         sql_int(row->due_ms));
    return db_insert(task, queues);
}

enum status store_checks_put(struct task *task, struct check_rows rows)
{
    if (rows.count == 0)
        return ST_OK;

    struct sql_rows values =
        sql_rows_new(task->arena, SLICE("REPLACE INTO link_checks (" COLUMNS ")"), 9, rows.count);
    for (const struct check_row *row = rows.items; row < rows.items + rows.count; row++)
        sql_rows_add(&values, sql_int(row->link_id), sql_int(row->queue.host),
                     sql_int(row->queue.priority), sql_int(row->due_ms), sql_int(row->link_digest),
                     sql_int(row->plan_digest), sql_int(row->strikes), sql_int(row->checked_ms),
                     sql_bytes(row->remark));
    TRY(db_insert(task, values));
    return wake_queues(task, rows);
}

enum status store_check_remove(struct task *task, int64_t link_id)
{
    return db_query(task, "DELETE FROM link_checks WHERE link_id = ?", sql_int(link_id));
}

/* Naming each priority lets MariaDB skip the queues that are not due. */
enum status store_check_queues_due(struct task *task, struct text *skipped_hosts, size_t limit,
                                   struct check_queues *out)
{
    struct text priorities = text_in(task->arena);

    for (int priority = 0; priority <= PRIORITY_UNVISITED; priority++)
        sql_list_add(&priorities, sql_int(priority));
    TRY(db_query(task,
                 "SELECT host, priority FROM check_queues FORCE INDEX (by_turn)"
                 " WHERE priority IN ? AND due_at <= ? AND (host IN ?) IS NOT TRUE"
                 " ORDER BY priority, due_at LIMIT ?",
                 sql_list(&priorities), sql_int(task->now.unix_ms), sql_list(skipped_hosts),
                 sql_int((int64_t)limit)));
    *out = (struct check_queues){ 0 };
    while (db_next(task))
        *arena_append(task->arena, out) = (struct check_queue){ db_int(task, 0), db_int(task, 1) };
    return ST_OK;
}

enum status store_check_queue_head(struct task *task, struct check_queue queue, size_t limit,
                                   struct check_rows *out)
{
    TRY(db_query(task,
                 "SELECT " COLUMNS " FROM link_checks FORCE INDEX (by_queue)"
                 " WHERE host = ? AND priority = ? ORDER BY due_at LIMIT ?",
                 sql_int(queue.host), sql_int(queue.priority), sql_int((int64_t)limit)));
    *out = read_rows(task);
    return ST_OK;
}

enum status store_check_queue_defer(struct task *task, struct check_queue queue,
                                    int64_t earliest_ms)
{
    struct check_rows head;

    TRY(store_check_queue_head(task, queue, 1, &head));
    if (head.count == 0)
        return db_query(task, "DELETE FROM check_queues WHERE host = ? AND priority = ?",
                        sql_int(queue.host), sql_int(queue.priority));
    return db_query(task, "UPDATE check_queues SET due_at = ? WHERE host = ? AND priority = ?",
                    sql_int(MAX(head.items->due_ms, earliest_ms)), sql_int(queue.host),
                    sql_int(queue.priority));
}

enum status store_check_change_add(struct task *task, const struct link *before,
                                   const struct link *after)
{
    return db_query(task,
                    "REPLACE INTO check_changes (change_no, link_id, edit_no)"
                    " SELECT ?, ?, IFNULL(MAX(edit_no), ?) FROM check_changes WHERE change_no = ?",
                    sql_int(after->change), sql_int(after->id), sql_int(before->change),
                    sql_int(before->change));
}

enum status store_check_changes_count(struct task *task, struct change_range range, int64_t *out)
{
    TRY(db_query(task, "SELECT COUNT(*) FROM check_changes WHERE change_no > ? AND change_no <= ?",
                 sql_int(range.after), sql_int(range.until)));
    INSIST(db_next(task));
    *out = db_int(task, 0);
    return ST_OK;
}

enum status store_check_changes_remove(struct task *task, int64_t link_id)
{
    return db_query(task, "DELETE FROM check_changes WHERE link_id = ?", sql_int(link_id));
}

enum status store_checks_choose_reader(struct task *task, const char *reader)
{
    const struct sql_value name = sql_bytes(slice_of(reader));

    TRY(db_query(task,
                 "DELETE FROM feed_cursors WHERE reader LIKE '" CHECKS_FEED "%' AND reader <> ?",
                 name));
    return db_query(task, "INSERT IGNORE INTO feed_cursors (reader, position) VALUES (?, 0)", name);
}

enum status store_checks_newest_links(struct task *task, struct change_range range, size_t limit,
                                      struct links *out)
{
    return store_links_select(
        task, FOR_CHECKS,
        sql(task->arena,
            "JOIN (SELECT c.id FROM links c FORCE INDEX (by_change)"
            " LEFT JOIN link_origins o ON o.link_id = c.change_no"
            " WHERE c.change_no > ? AND c.change_no <= ? AND o.link_id IS NULL"
            " ORDER BY c.change_no DESC LIMIT ?) newest ON newest.id = l.id",
            sql_int(range.after), sql_int(range.until), sql_int((int64_t)limit)),
        out);
}
