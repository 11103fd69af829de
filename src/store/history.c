#include "store/history.h"

#define COLUMNS "link_id, change_no, changed_at, changed_by, action, previous"

enum status store_history_add(struct task *task, const struct history_entry *entries, size_t count)
{
    struct sql_rows rows =
        sql_rows_new(task->arena, SLICE("INSERT INTO link_history (" COLUMNS ")"), 6, count);

    for (const struct history_entry *entry = entries; entry < entries + count; entry++)
        sql_rows_add(&rows, sql_int(entry->link_id), sql_int(entry->change), sql_int(entry->at_ms),
                     sql_bytes(entry->by), sql_bytes(entry->action), sql_bytes(entry->previous));
    return db_insert(task, rows);
}

bool history_is_beginning(const struct history_entry *entry)
{
    return slice_is(entry->action, HISTORY_CREATE) || slice_is(entry->action, HISTORY_ERASE);
}

struct history_entry history_creation(const struct link *link)
{
    return (struct history_entry){ .link_id = link->id,
                                   .change = link->id,
                                   .at_ms = link->created_ms,
                                   .by = link->created_by,
                                   .action = SLICE(HISTORY_CREATE),
                                   .previous = SLICE("{}") };
}

enum status store_history_inherit(struct task *task, const struct link *tombstone,
                                  const struct link *successor, struct slice previous)
{
    struct history_entry creations[] = { history_creation(successor), history_creation(tombstone) };

    creations[0].previous = previous;
    TRY(db_query(task, "SELECT 1 FROM link_history WHERE link_id = ? AND action IN (?, ?) LIMIT 1",
                 sql_int(tombstone->id), sql_bytes(SLICE(HISTORY_CREATE)),
                 sql_bytes(SLICE(HISTORY_ERASE))));
    const bool has_beginning = db_row_count(task) > 0;
    TRY(store_history_add(task, creations, has_beginning ? 1 : 2));
    return db_query(task, "UPDATE link_history SET link_id = ? WHERE link_id = ?",
                    sql_int(successor->id), sql_int(tombstone->id));
}

static struct history read_entries(struct task *task)
{
    struct history history = { arena_new(task->arena, struct history_entry, db_row_count(task)),
                               0 };

    while (db_next(task))
        history.items[history.count++] = (struct history_entry){
            .link_id = db_int(task, 0),
            .change = db_int(task, 1),
            .at_ms = db_int(task, 2),
            .by = db_copy(task, 3),
            .action = db_copy(task, 4),
            .previous = db_copy(task, 5),
        };
    return history;
}

enum status store_history_of(struct task *task, int64_t link_id, int64_t before_change,
                             size_t limit, struct history *out)
{
    TRY(db_query(task,
                 "SELECT " COLUMNS " FROM link_history WHERE link_id = ? AND change_no < ?"
                 " ORDER BY change_no DESC LIMIT ?",
                 sql_int(link_id), sql_int(before_change), sql_int((int64_t)limit)));
    *out = read_entries(task);
    return ST_OK;
}

enum status store_history_after(struct task *task, const struct history_entry *after, size_t limit,
                                struct history *out)
{
    TRY(db_query(task,
                 "SELECT " COLUMNS " FROM link_history"
                 " WHERE link_id > ? OR (link_id = ? AND change_no > ?)"
                 " ORDER BY link_id, change_no LIMIT ?",
                 sql_int(after->link_id), sql_int(after->link_id), sql_int(after->change),
                 sql_int((int64_t)limit)));
    *out = read_entries(task);
    return ST_OK;
}

enum status store_history_lengths(struct task *task, struct history_length *lengths, size_t count)
{
    struct text ids = text_in(task->arena);

    for (size_t i = 0; i < count; i++) {
        sql_list_add(&ids, sql_int(lengths[i].link_id));
        lengths[i].entries = 0;
    }
    TRY(db_query(task,
                 "SELECT link_id, COUNT(*) FROM link_history WHERE link_id IN ? GROUP BY link_id",
                 sql_list(&ids)));
    while (db_next(task)) {
        const struct history_length found = { db_int(task, 0), db_int(task, 1) };
        for (size_t i = 0; i < count; i++)
            if (lengths[i].link_id == found.link_id)
                lengths[i] = found;
    }
    return ST_OK;
}

enum status store_history_mentions(struct task *task, int64_t link_id, const char *field, bool *out)
{
    TRY(db_query(task,
                 "SELECT 1 FROM link_history WHERE link_id = ? AND LOCATE(?, previous) LIMIT 1",
                 sql_int(link_id), sql_bytes(text_format(task->arena, "\"%s\":", field))));
    *out = db_row_count(task) > 0;
    return ST_OK;
}

enum status store_history_next_with(struct task *task, int64_t link_id, int64_t from_change,
                                    const char *field, struct slice *out)
{
    TRY(db_query(task,
                 "SELECT previous FROM link_history WHERE link_id = ? AND change_no >= ?"
                 " AND JSON_EXISTS(CONVERT(previous USING utf8mb4), CONVERT(? USING utf8mb4))"
                 " ORDER BY change_no LIMIT 1",
                 sql_int(link_id), sql_int(from_change),
                 sql_bytes(text_format(task->arena, "$.%s", field))));
    *out = db_next(task) ? db_copy(task, 0) : SLICE("");
    return ST_OK;
}

static struct history_numbers read_numbers(struct task *task)
{
    struct history_numbers numbers = { 0 };

    while (db_next(task))
        *arena_append(task->arena, &numbers) = db_int(task, 0);
    return numbers;
}

/* A link's id is the number of the change that created it. */
enum status store_history_ids(struct task *task, const struct link *link,
                              struct history_numbers *out)
{
    TRY(db_query(task,
                 "SELECT ? UNION SELECT change_no FROM link_history"
                 " WHERE link_id = ? AND action = ?",
                 sql_int(link->id), sql_int(link->id), sql_bytes(SLICE(HISTORY_CREATE))));
    *out = read_numbers(task);
    return ST_OK;
}

/* A change of health is in no history. It may also be that of a link whose history was inherited.
 */
enum status store_history_indexed_changes(struct task *task, const struct link *link,
                                          struct history_numbers *out)
{
    TRY(db_query(task,
                 "SELECT MAX(number) FROM (SELECT ? AS number UNION SELECT ?"
                 " UNION SELECT change_no FROM link_history WHERE link_id = ?"
                 " UNION SELECT change_no FROM check_changes WHERE link_id = ?"
                 " UNION SELECT c.change_no FROM link_history h"
                 " JOIN check_changes c ON c.link_id = h.change_no WHERE h.link_id = ?"
                 ") changes"
                 " GROUP BY (SELECT MIN(last_change) FROM search_volumes"
                 " WHERE last_change >= number)",
                 sql_int(link->id), sql_int(link->change), sql_int(link->id), sql_int(link->id),
                 sql_int(link->id)));
    *out = read_numbers(task);
    return ST_OK;
}

enum status store_history_remove(struct task *task, int64_t link_id)
{
    return db_query(task, "DELETE FROM link_history WHERE link_id = ?", sql_int(link_id));
}
