#include "store/visits/summaries.h"

#include <sys/param.h>

#include "base/varint.h"

enum { SUMMARIES_PER_EDIT = 32 };

enum status store_summary_damaged(struct task *task)
{
    return error_set(task->error, ST_UNAVAILABLE,
                     "the summaries of the links are damaged: run `runnel migrate --reindex`");
}

enum status store_summaries_stale(struct task *task, struct change_range range,
                                  struct summary_numbers *out)
{
    *out = (struct summary_numbers){ 0 };
    if (change_range_size(range) == 0)
        return ST_OK;
    TRY(db_query(task,
                 "SELECT number FROM"
                 " (SELECT id DIV ? AS number, MAX(IFNULL(edit_no, change_no)) AS last_edit"
                 " FROM links FORCE INDEX (by_change) LEFT JOIN check_changes USING (change_no)"
                 " WHERE change_no > ? AND change_no <= ? GROUP BY 1) changed"
                 " LEFT JOIN link_summaries USING (number)"
                 " WHERE last_edit > IFNULL(built_at, 0) ORDER BY number",
                 sql_int(SUMMARY_IDS), sql_int(range.after), sql_int(range.until)));
    while (db_next(task))
        *arena_append(task->arena, out) = db_int(task, 0);
    return ST_OK;
}

struct labelling {
    struct string_table labels;
    struct text label, codes;
};

static void add_label(struct labelling *labelling, char sign, struct slice name)
{
    labelling->label.len = 0;
    text_char(&labelling->label, sign);
    text_add(&labelling->label, name);
    varint_add(&labelling->codes,
               string_table_add(&labelling->labels, text_slice(&labelling->label)));
}

enum status store_summary_derive(struct task *task, int64_t number, struct summary *out)
{
    struct arena *arena = task->arena;
    struct labelling labelling = { string_table_in(arena), text_in(arena), text_in(arena) };
    struct summary_writer writer = summary_write(number, arena);
    struct text lines = text_in(arena);

    TRY(db_query(task,
                 "SELECT id, visits, bot_visits, owner, domain, tags, team"
                 " FROM links FORCE INDEX (PRIMARY) LEFT JOIN link_visits ON link_id = id"
                 " WHERE id >= ? AND id < ? AND NOT deleted ORDER BY id",
                 sql_int(number * SUMMARY_IDS), sql_int((number + 1) * SUMMARY_IDS)));
    for (; db_next(task); labelling.codes.len = 0) {
        add_label(&labelling, LABEL_OWNER, db_bytes(task, 3));
        add_label(&labelling, LABEL_DOMAIN, db_bytes(task, 4));
        for (struct slice tags = db_bytes(task, 5), tag; slice_next_line(&tags, &tag);)
            add_label(&labelling, LABEL_TAG, tag);
        if (db_bytes(task, 6).len > 0)
            add_label(&labelling, LABEL_TEAM, db_bytes(task, 6));
        summary_add(&writer, &(struct summary_entry){ db_int(task, 0),
                                                      { db_int(task, 1), db_int(task, 2) },
                                                      text_slice(&labelling.codes) });
    }
    text_char(&lines, '\n');
    for (size_t code = 0; code < labelling.labels.strings.count; code++) {
        text_add(&lines, labelling.labels.strings.items[code]);
        text_char(&lines, '\n');
    }
    *out = summary_finish(&writer, text_slice(&lines));
    return ST_OK;
}

/* contents is the two columns that give labels and entries. */
static enum status select_summaries(struct task *task, const char *contents, struct slice condition,
                                    struct summaries *out)
{
    TRY(db_run(task, text_format(task->arena,
                                 "SELECT number, links, visits, bot_visits, most_visits,"
                                 " least_visits, %s FROM link_summaries"
                                 " WHERE links > 0 AND %.*s ORDER BY number",
                                 contents, SLICE_ARG(condition))));
    for (*out = (struct summaries){ 0 }; db_next(task);)
        *arena_append(task->arena, out) = (struct summary){
            .number = db_int(task, 0),
            .links = db_int(task, 1),
            .sums = { db_int(task, 2), db_int(task, 3) },
            .most_visits = db_int(task, 4),
            .least_visits = db_int(task, 5),
            .labels = db_copy(task, 6),
            .entries = db_copy(task, 7),
        };
    return ST_OK;
}

enum status store_summaries_list(struct task *task, struct slices labels, struct summaries *out)
{
    struct text condition = text_in(task->arena);

    text_str(&condition, "TRUE");
    for (size_t i = 0; i < labels.count; i++) {
        text_str(&condition, " AND (FALSE");
        for (struct slice choice = labels.items[i], label; slice_next_line(&choice, &label);)
            sql_add(&condition, " OR LOCATE(CONCAT(x'0a', ?, x'0a'), labels)", sql_bytes(label));
        text_char(&condition, ')');
    }
    return select_summaries(task, "'', ''", text_slice(&condition), out);
}

/* There is at least one. */
static struct slice among(struct summary_numbers numbers, struct arena *arena)
{
    struct text list = text_in(arena);

    for (size_t i = 0; i < numbers.count; i++)
        sql_list_add(&list, sql_int(numbers.items[i]));
    return sql(arena, "number IN ?", sql_list(&list));
}

enum status store_summaries_read(struct task *task, struct summary_numbers numbers,
                                 struct summaries *out)
{
    return select_summaries(task, "labels, entries", among(numbers, task->arena), out);
}

enum status store_summaries_next(struct task *task, int64_t from, int64_t *out)
{
    TRY(db_query(task,
                 "(SELECT number FROM link_summaries WHERE number >= ? ORDER BY number LIMIT 1)"
                 " UNION ALL (SELECT id DIV ? FROM links WHERE id >= ? ORDER BY id LIMIT 1)"
                 " ORDER BY number LIMIT 1",
                 sql_int(from), sql_int(SUMMARY_IDS), sql_int(from * SUMMARY_IDS)));
    if (!db_next(task))
        return ST_NOT_FOUND;
    *out = db_int(task, 0);
    return ST_OK;
}

/* One that is not stored yet is locked too, as a row without links. Otherwise it could be derived
 * from totals that another transaction is about to change. */
static enum status lock(struct task *task, struct summary_numbers numbers)
{
    struct sql_rows rows =
        sql_rows_new(task->arena, SLICE("INSERT INTO link_summaries (number)"), 1, numbers.count);

    rows.tail = SLICE(" ON DUPLICATE KEY UPDATE turn = turn + 1");
    for (size_t i = 0; i < numbers.count; i++)
        sql_rows_add(&rows, sql_int(numbers.items[i]));
    return db_insert(task, rows);
}

/* All but their labels. */
static enum status store_entries(struct task *task, struct summaries summaries)
{
    struct sql_rows rows = sql_rows_new(task->arena,
                                        SLICE("INSERT INTO link_summaries (number, links, visits,"
                                              " bot_visits, most_visits, least_visits, entries)"),
                                        7, summaries.count);

    rows.tail = SLICE(" ON DUPLICATE KEY UPDATE links = VALUE(links), visits = VALUE(visits),"
                      " bot_visits = VALUE(bot_visits), most_visits = VALUE(most_visits),"
                      " least_visits = VALUE(least_visits), entries = VALUE(entries)");
    for (const struct summary *s = summaries.items; s < summaries.items + summaries.count; s++)
        sql_rows_add(&rows, sql_int(s->number), sql_int(s->links), sql_int(s->sums.visits),
                     sql_int(s->sums.bot_visits), sql_int(s->most_visits), sql_int(s->least_visits),
                     sql_bytes(s->entries));
    return db_insert(task, rows);
}

enum status store_summaries_build(struct task *task, struct summary_numbers numbers,
                                  int64_t last_change)
{
    struct task step = task_with_scratch(task);

    TRY(lock(task, numbers));
    for (size_t i = 0; i < numbers.count; i++, arena_reset(step.arena)) {
        struct summary summary;

        TRY(store_summary_derive(&step, numbers.items[i], &summary));
        TRY(store_entries(&step, (struct summaries){ &summary, 1 }));
        TRY(db_query(&step, "UPDATE link_summaries SET labels = ?, built_at = ? WHERE number = ?",
                     sql_bytes(summary.labels), sql_int(last_change), sql_int(summary.number)));
    }
    return ST_OK;
}

struct edit_queue {
    const struct summary_edit *next, *end;
};

/* An edit of a link that the summary lacks is passed over: the link is deleted, or the summary is
 * stale. */
static struct summary edited(const struct summary *summary, struct edit_queue *edits,
                             struct arena *arena)
{
    struct summary_writer writer = summary_write(summary->number, arena);

    for (struct summary_reader reader = summary_read(summary); summary_next(&reader);) {
        struct summary_entry entry = reader.entry;
        bool is_kept = true;

        for (; edits->next < edits->end && edits->next->link_id <= entry.link_id; edits->next++) {
            if (edits->next->link_id < entry.link_id)
                continue;
            if (edits->next->action == SUMMARY_CLEAR)
                entry.counts = (struct visit_counts){ 0 };
            is_kept &= edits->next->action != SUMMARY_REMOVE;
            visit_counts_add(&entry.counts, edits->next->counts);
        }
        if (is_kept)
            summary_add(&writer, &entry);
    }
    return summary_finish(&writer, SLICE(""));
}

static enum status edit_some(struct task *task, struct edit_queue *rest)
{
    struct edit_queue edits = { rest->next, rest->next };
    struct summary_numbers numbers = { 0 };
    struct summaries summaries;

    for (; edits.end < rest->end; edits.end++) {
        const int64_t number = edits.end->link_id / SUMMARY_IDS;

        if (numbers.count > 0 && number == numbers.items[numbers.count - 1])
            continue;
        if (numbers.count == SUMMARIES_PER_EDIT)
            break;
        *arena_append(task->arena, &numbers) = number;
    }
    rest->next = edits.end;
    TRY(lock(task, numbers));
    TRY(select_summaries(task, "'', entries", among(numbers, task->arena), &summaries));
    for (size_t i = 0; i < summaries.count; i++)
        summaries.items[i] = edited(&summaries.items[i], &edits, task->arena);
    return store_entries(task, summaries);
}

enum status store_summaries_edit(struct task *task, const struct summary_edit *edits, size_t count)
{
    struct task step = task_with_scratch(task);

    for (struct edit_queue rest = { edits, edits + count }; rest.next < rest.end;
         arena_reset(step.arena))
        TRY(edit_some(&step, &rest));
    return ST_OK;
}
