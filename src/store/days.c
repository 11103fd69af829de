#include "store/days.h"

enum { DAYS_PER_STATEMENT = 200, DAYS_PER_DROP = 2000 };

/* A pile is a text whose bytes are rollups. */
static void pile_add(struct text *pile, struct rollup rollup)
{
    if (rollup.count > 0)
        text_add(pile, BYTES_OF(rollup));
}

static struct rollups pile_merge(struct text *pile)
{
    struct rollups rollups = { (struct rollup *)pile->ptr, pile->len / sizeof(struct rollup) };

    rollups_merge(&rollups);
    return rollups;
}

static void read_lines(struct slice lines, struct rollup rollup, struct text *pile)
{
    while (lines.len > 0) {
        struct slice line = slice_cut(&lines, '\n');
        bool is_known = rollup_kind_parse(slice_cut(&line, '\t'), &rollup.kind);
        rollup.value = slice_cut(&line, '\t');
        if (is_known && slice_to_int(line, &rollup.count))
            pile_add(pile, rollup);
    }
}

static enum status read_days(struct task *task, struct slice condition, struct text *pile)
{
    TRY(db_run(task, text_format(task->arena,
                                 "SELECT link_id, day, visits, bot_visits, hours, breakdowns"
                                 " FROM visit_days WHERE %.*s",
                                 SLICE_ARG(condition))));
    while (db_next(task)) {
        const int64_t link_id = db_int(task, 0);
        const int64_t day = db_int(task, 1);
        pile_add(pile, (struct rollup){ link_id, day, ROLLUP_VISITS, SLICE(""), db_int(task, 2) });
        pile_add(pile, (struct rollup){ link_id, day, ROLLUP_BOTS, SLICE(""), db_int(task, 3) });
        read_lines(db_copy(task, 4), (struct rollup){ .link_id = link_id, .day = day }, pile);
        read_lines(db_copy(task, 5), (struct rollup){ .link_id = link_id, .day = day }, pile);
    }
    return ST_OK;
}

enum status store_rollups_read(struct task *task, struct rollup_range range, struct rollups *out)
{
    struct text pile = text_in(task->arena);

    TRY(read_days(task,
                  sql(task->arena, "link_id BETWEEN ? AND ? AND day BETWEEN ? AND ?",
                      sql_int(range.first_link_id), sql_int(range.last_link_id),
                      sql_int(range.first_day), sql_int(range.last_day)),
                  &pile));
    *out = pile_merge(&pile);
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

enum status store_days_find(struct task *task, struct link_day *days, size_t count)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement, "SELECT link_id, day FROM visit_days WHERE FALSE");
    for (struct link_day *at = days; at < days + count; at++) {
        sql_add(&statement, " OR (link_id = ? AND day = ?)", sql_int(at->link_id),
                sql_int(at->day));
        at->is_stored = false;
    }
    TRY(db_run(task, text_slice(&statement)));
    while (db_next(task)) {
        const int64_t link_id = db_int(task, 0), day = db_int(task, 1);
        for (struct link_day *at = days; at < days + count; at++)
            at->is_stored |= at->link_id == link_id && at->day == day;
    }
    return ST_OK;
}

static struct slice write_lines(struct rollups *day, enum rollup_kind first, enum rollup_kind last,
                                struct arena *arena)
{
    struct text lines = text_in(arena);

    for (enum rollup_kind kind = first; kind <= last; kind++) {
        struct rollups values = rollups_take_kind(day, kind);
        if (kind == ROLLUP_REFERRER)
            rollups_keep_largest(&values, ROLLUP_REFERRERS_MAX);
        for (size_t i = 0; i < values.count; i++)
            text_printf(&lines, "%s\t%.*s\t%lld\n", rollup_kind_name(kind),
                        SLICE_ARG(values.items[i].value), (long long)values.items[i].count);
    }
    return text_slice(&lines);
}

static void write_day(struct sql_rows *rows, struct rollups day, struct arena *arena)
{
    const struct rollup key = *day.items;
    const int64_t visits = rollups_take_count(&day, ROLLUP_VISITS);
    const int64_t bots = rollups_take_count(&day, ROLLUP_BOTS);
    struct slice hours = write_lines(&day, ROLLUP_HOUR, ROLLUP_BOT_HOUR, arena);
    struct slice breakdowns = write_lines(&day, ROLLUP_REFERRER, ROLLUP_COUNTRY, arena);

    sql_rows_add(rows, sql_int(key.link_id), sql_int(key.day), sql_int(visits), sql_int(bots),
                 sql_int(hours.len > 0), sql_bytes(hours), sql_bytes(breakdowns));
}

static struct sql_rows day_rows(struct arena *arena, struct slice tail)
{
    struct sql_rows rows = sql_rows_new(
        arena,
        SLICE(
            "INSERT INTO visit_days (link_id, day, visits, bot_visits, hourly, hours, breakdowns)"),
        7, DAYS_PER_STATEMENT);

    rows.tail = tail;
    return rows;
}

static enum status write_days(struct task *task, struct rollups rest)
{
    struct sql_rows rows =
        day_rows(task->arena, SLICE(" ON DUPLICATE KEY UPDATE visits = VALUE(visits),"
                                    " bot_visits = VALUE(bot_visits), hourly = VALUE(hourly),"
                                    " hours = VALUE(hours), breakdowns = VALUE(breakdowns)"));

    while (rest.count > 0)
        write_day(&rows, rollups_take_day(&rest), task->arena);
    return db_insert(task, rows);
}

/* Takes some days' rollups from rest, and adds them to their rows. */
static enum status add_days(struct task *task, struct rollups *rest)
{
    struct text pile = text_in(task->arena);
    struct sql_rows rows = day_rows(task->arena, SLICE(" ON DUPLICATE KEY UPDATE day = day"));
    struct text keys = text_in(task->arena);

    for (size_t i = 0; i < DAYS_PER_STATEMENT && rest->count > 0; i++) {
        struct rollups day = rollups_take_day(rest);
        struct sql_value link_id = sql_int(day.items->link_id);
        struct sql_value number = sql_int(day.items->day);
        sql_rows_add(&rows, link_id, number, sql_int(0), sql_int(0), sql_int(1),
                     sql_bytes(SLICE("")), sql_bytes(SLICE("")));
        sql_add(&keys, i == 0 ? "link_id=? AND day=?" : " OR link_id=? AND day=?", link_id, number);
        text_add(&pile, (struct slice){ (char *)day.items, day.count * sizeof *day.items });
    }
    /* Locks the rows, new ones too, so that two hosts cannot overwrite each other's sums. */
    TRY(db_insert(task, rows));
    TRY(read_days(task, text_slice(&keys), &pile));
    return write_days(task, pile_merge(&pile));
}

enum status store_rollups_add(struct task *task, struct rollups rollups)
{
    struct task step = task_with_scratch(task);
    struct rollups rest = { rollups.items, 0 };

    for (size_t i = 0; i < rollups.count; i++) {
        if (!rollup_is_valid(&rollups.items[i]))
            return error_set(task->error, ST_INVALID,
                             "visits of the kind \"%s\" have an impossible day, value or count",
                             rollup_kind_name(rollups.items[i].kind));
        if (rollups.items[i].count > 0)
            rest.items[rest.count++] = rollups.items[i];
    }
    for (rollups_merge(&rest); rest.count > 0; arena_reset(step.arena))
        TRY(add_days(&step, &rest));
    return ST_OK;
}

static enum status drop(struct task *task, const char *statement, int64_t day, bool *more)
{
    TRY(db_query(task, statement, sql_int(day), sql_int(DAYS_PER_DROP)));
    *more |= db_row_count(task) == DAYS_PER_DROP;
    return ST_OK;
}

enum status store_rollups_drop_hours(struct task *task, int64_t day, bool *more)
{
    return drop(task,
                "UPDATE visit_days SET hourly = 0, hours = '' WHERE hourly = 1 AND day < ? LIMIT ?",
                day, more);
}

enum status store_rollups_drop_days(struct task *task, int64_t day, bool *more)
{
    return drop(task, "DELETE FROM visit_days WHERE hourly IN (0, 1) AND day < ? LIMIT ?", day,
                more);
}
