#include "store/events.h"

#include <sys/param.h>

enum { FORGOTTEN_AT_ONCE = 1000 };

#define IMPORT_RUN_MS (5 * MS_PER_S)
#define COLUMNS "id, happened_at, type, link_id, domain, code, owner, team, is_protected, data"

int64_t event_last_id(const struct counter *counter)
{
    return MAX(counter->last_event, event_id_of_change(counter->last_change));
}

int64_t event_take_id(struct counter *counter)
{
    counter->last_event = event_last_id(counter) + 1;
    if (counter->last_event == event_id_of_change(counter->last_change + 1))
        counter->last_change++;
    return counter->last_event;
}

enum status store_events_add(struct task *task, const struct event *events, size_t count)
{
    struct sql_rows rows =
        sql_rows_new(task->arena, SLICE("INSERT INTO events (" COLUMNS ")"), 10, count);

    for (const struct event *event = events; event < events + count; event++)
        sql_rows_add(&rows, sql_int(event->id), sql_int(event->at_ms), sql_int(event->type),
                     sql_optional(event->link_id), sql_bytes(event->key.domain),
                     sql_bytes(event->key.code), sql_bytes(event->owner), sql_bytes(event->team),
                     sql_int(event->is_protected), sql_bytes(event->data));
    return db_insert(task, rows);
}

enum status store_events_protect(struct task *task, int64_t link_id)
{
    return db_query(task, "UPDATE events SET is_protected = TRUE WHERE link_id = ?",
                    sql_int(link_id));
}

enum status store_events_erase(struct task *task, int64_t link_id)
{
    return db_query(task, "UPDATE events SET data = '' WHERE link_id = ?", sql_int(link_id));
}

static struct sql_value list_of(struct arena *arena, struct slice lines, const char *empty_name)
{
    struct text list = text_in(arena);

    for (struct slice line; slice_next_line(&lines, &line);)
        sql_list_add(&list, sql_bytes(slice_is(line, empty_name) ? SLICE("") : line));
    return sql_list(&list);
}

/* Both tables have these columns. */
static void add_scope(struct text *statement, const struct event_filter *filter)
{
    sql_add(statement, "TRUE");
    if (filter->owner.len > 0)
        sql_add(statement, " AND (l.owner = ? OR l.team IN ?)", sql_bytes(filter->owner),
                list_of(statement->arena, filter->teams, ""));
    if (filter->domains.len > 0)
        sql_add(statement, " AND l.domain IN ?", list_of(statement->arena, filter->domains, "."));
}

enum status store_events_narrow(struct task *task, int64_t count, struct event_filter *filter)
{
    if (filter->until - filter->after <= count)
        return ST_OK;
    TRY(db_query(task,
                 "SELECT id FROM events FORCE INDEX (PRIMARY) WHERE id > ? AND id <= ?"
                 " ORDER BY id LIMIT 1 OFFSET ?",
                 sql_int(filter->after), sql_int(filter->until), sql_int(count - 1)));
    if (db_next(task))
        filter->until = db_int(task, 0);
    return ST_OK;
}

enum status store_events_read(struct task *task, const struct event_filter *filter, size_t limit,
                              struct events *out)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement,
            "SELECT " COLUMNS " FROM events l FORCE INDEX (PRIMARY)"
            " WHERE id > ? AND id <= ? AND 1 << type & ? AND (link_id IS NULL OR ",
            sql_int(filter->after), sql_int(filter->until), sql_int(filter->types));
    add_scope(&statement, filter);
    sql_add(&statement, ") ORDER BY id LIMIT ?", sql_int((int64_t)limit));
    TRY(db_run(task, text_slice(&statement)));

    *out = (struct events){ .items = arena_new(task->arena, struct event, db_row_count(task)) };
    while (db_next(task))
        out->items[out->count++] = (struct event){
            .id = db_int(task, 0),
            .at_ms = db_int(task, 1),
            .type = (enum event_type)db_int(task, 2),
            .link_id = db_int(task, 3),
            .key = { db_copy(task, 4), db_copy(task, 5) },
            .owner = db_copy(task, 6),
            .team = db_copy(task, 7),
            .is_protected = db_int(task, 8) != 0,
            .data = db_copy(task, 9),
        };
    return ST_OK;
}

/* An earlier release changes a link without storing its creation, which then shows it as it is. */
enum status store_events_read_creations(struct task *task, const struct event_filter *filter,
                                        size_t limit, struct links *out)
{
    struct text rest = text_in(task->arena);

    sql_add(&rest,
            "JOIN (SELECT l.id FROM links l FORCE INDEX (PRIMARY)"
            " WHERE l.id > ? AND l.id <= ? AND NOT l.deleted AND (l.change_no = l.id"
            " OR NOT EXISTS (SELECT 1 FROM events e WHERE e.id = l.id * ?)) AND ",
            sql_int(filter->after / EVENT_IDS_PER_CHANGE),
            sql_int(filter->until / EVENT_IDS_PER_CHANGE), sql_int(EVENT_IDS_PER_CHANGE));
    add_scope(&rest, filter);
    sql_add(&rest, " ORDER BY l.id LIMIT ?) page ON page.id = l.id ORDER BY page.id",
            sql_int((int64_t)limit));
    return store_links_select(task, ALL_FIELDS, text_slice(&rest), out);
}

enum status store_event_import_add(struct task *task, struct event_import import)
{
    TRY(db_query(task,
                 "UPDATE event_imports SET last_id = ?"
                 " WHERE last_id = ? AND is_large = ? AND imported_at > ?",
                 sql_int(import.until), sql_int(import.after), sql_int(import.is_large),
                 sql_int(import.at_ms - IMPORT_RUN_MS)));
    if (db_row_count(task) == 0)
        db_defer(task, sql(task->arena, "INSERT INTO event_imports VALUES (?, ?, ?, ?)",
                           sql_int(import.until), sql_int(import.after), sql_int(import.at_ms),
                           sql_int(import.is_large)));
    return ST_OK;
}

enum status store_event_import_after(struct task *task, int64_t id, struct event_import *out)
{
    TRY(db_query(task,
                 "SELECT after_id, last_id, imported_at, is_large FROM event_imports"
                 " WHERE last_id > ? ORDER BY last_id LIMIT 1",
                 sql_int(id)));
    *out = (struct event_import){ 0 };
    if (db_next(task))
        *out = (struct event_import){ db_int(task, 0), db_int(task, 1), db_int(task, 2),
                                      db_int(task, 3) != 0 };
    return ST_OK;
}

static enum status move_beginning(struct task *task, int64_t before_ms, struct counter *counter)
{
    const int64_t first_hour = before_ms / HOUR_MS;

    TRY(db_query(task, "INSERT IGNORE INTO event_marks VALUES (?, ?)",
                 sql_int(task->now.unix_ms / HOUR_MS), sql_int(event_last_id(counter))));
    TRY(db_query(task, "SELECT MAX(last_id) FROM event_marks WHERE hour < ?", sql_int(first_hour)));
    INSIST(db_next(task));
    if (db_int(task, 0) > counter->events_after) {
        counter->events_after = db_int(task, 0);
        TRY(db_query(task, "UPDATE counter SET events_after = GREATEST(events_after, ?)",
                     sql_int(counter->events_after)));
    }
    return db_query(task, "DELETE FROM event_marks WHERE hour < ?", sql_int(first_hour));
}

enum status store_events_forget(struct task *task, int64_t before_ms, bool *has_more)
{
    struct counter counter;

    TRY(store_counter_read(task, &counter));
    TRY(move_beginning(task, before_ms, &counter));
    TRY(db_query(task, "DELETE FROM events WHERE id <= ? ORDER BY id LIMIT ?",
                 sql_int(counter.events_after), sql_int(FORGOTTEN_AT_ONCE)));
    *has_more = db_row_count(task) == FORGOTTEN_AT_ONCE;
    return db_query(task, "DELETE FROM event_imports WHERE last_id <= ?",
                    sql_int(counter.events_after));
}
