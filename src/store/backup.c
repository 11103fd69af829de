#include "store/backup.h"

enum status store_history_after(struct task *task, const struct history_entry *after, size_t limit,
                                struct history *out)
{
    TRY(db_query(task,
                 "SELECT link_id, change_no, changed_at, changed_by, action, previous"
                 " FROM link_history WHERE link_id > ? OR (link_id = ? AND change_no > ?)"
                 " ORDER BY link_id, change_no LIMIT ?",
                 sql_int(after->link_id), sql_int(after->link_id), sql_int(after->change),
                 sql_int((int64_t)limit)));
    *out = (struct history){ arena_new(task->arena, struct history_entry, db_row_count(task)), 0 };
    while (db_next(task))
        out->items[out->count++] =
            (struct history_entry){ db_int(task, 0),  db_int(task, 1),  db_int(task, 2),
                                    db_copy(task, 3), db_copy(task, 4), db_copy(task, 5) };
    return ST_OK;
}

enum status store_history_count(struct task *task, struct link_number *links, size_t count)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement, "SELECT link_id, COUNT(*) FROM link_history WHERE link_id IN (0");
    for (size_t i = 0; i < count; i++) {
        sql_add(&statement, ",?", sql_int(links[i].link_id));
        links[i].number = 0;
    }
    sql_add(&statement, ") GROUP BY link_id");
    TRY(db_run(task, text_slice(&statement)));
    while (db_next(task)) {
        struct link_number found = { db_int(task, 0), db_int(task, 1) };
        for (size_t i = 0; i < count; i++)
            if (links[i].link_id == found.link_id)
                links[i] = found;
    }
    return ST_OK;
}

/* A range spans either whole links, or some days of one. */
enum status store_days_advance(struct task *task, size_t limit, struct rollup_range *range)
{
    if (range->last_link_id == INT64_MAX)
        return ST_NOT_FOUND;

    bool link_is_done = range->last_link_id == 0 || range->last_day == ROLLUP_LAST_DAY;
    int64_t link_id = range->last_link_id + link_is_done;
    int64_t day = link_is_done ? 0 : range->last_day + 1;

    TRY(db_query(task,
                 "SELECT link_id, day FROM visit_days"
                 " WHERE link_id > ? OR (link_id = ? AND day >= ?)"
                 " ORDER BY link_id, day LIMIT 1 OFFSET ?",
                 sql_int(link_id), sql_int(link_id), sql_int(day), sql_int((int64_t)limit)));
    bool has_more = db_next(task);

    *range = (struct rollup_range){ link_id, link_id, day, ROLLUP_LAST_DAY };
    if (has_more && db_int(task, 0) == link_id)
        range->last_day = db_int(task, 1) - 1;
    else if (link_is_done)
        range->last_link_id = has_more ? db_int(task, 0) - 1 : INT64_MAX;
    return ST_OK;
}

enum status store_days_exist(struct task *task, const struct link_number *days, size_t count,
                             bool *stored)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement, "SELECT link_id, day FROM visit_days WHERE FALSE");
    for (size_t i = 0; i < count; i++) {
        sql_add(&statement, " OR (link_id = ? AND day = ?)", sql_int(days[i].link_id),
                sql_int(days[i].number));
        stored[i] = false;
    }
    TRY(db_run(task, text_slice(&statement)));
    while (db_next(task)) {
        struct link_number found = { db_int(task, 0), db_int(task, 1) };
        for (size_t i = 0; i < count; i++)
            stored[i] |= days[i].link_id == found.link_id && days[i].number == found.number;
    }
    return ST_OK;
}
