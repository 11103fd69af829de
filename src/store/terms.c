#include "store/terms.h"

#include <endian.h>
#include <stdlib.h>

/* Rows with an empty term mark times at which a volume's links were created. The first and the
 * last are its bounds, so the statement that adds terms widens them too. */
struct row {
    int64_t volume;
    uint64_t start; /* Of the term, as a number that sorts as it does. */
    struct slice term;
    int64_t link_id, created_ms;
};

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;

    if (a->volume != b->volume)
        return a->volume < b->volume ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    const int order = slice_compare(a->term, b->term);
    if (order != 0)
        return order;
    if (a->created_ms != b->created_ms)
        return a->created_ms < b->created_ms ? -1 : 1;
    return (a->link_id > b->link_id) - (a->link_id < b->link_id);
}

/* Whether a sorted row, which has two neighbours, lies between two marks of its volume. */
static bool is_inner_mark(const struct row *row)
{
    return row[1].term.len == 0 && row[-1].volume == row[1].volume;
}

static bool next_term(struct slice *rest, struct slice *term)
{
    do
        *term = slice_cut(rest, '\n');
    while (term->len == 0 && rest->len > 0);
    return term->len > 0;
}

static size_t count_rows(struct link *const *links, size_t count)
{
    size_t rows = count;

    for (size_t i = 0; i < count; i++)
        for (struct slice rest = links[i]->terms, term; next_term(&rest, &term);)
            rows++;
    return rows;
}

static uint64_t start_of(struct slice term)
{
    uint64_t bytes = 0;

    memcpy(&bytes, term.ptr, slice_head(term, sizeof bytes).len);
    return be64toh(bytes);
}

static struct row *add_rows(struct row *row, const struct link *link)
{
    const int64_t volume = link->id / VOLUME_LINKS;

    *row++ = (struct row){ volume, 0, SLICE(""), 0, link->created_ms };
    for (struct slice rest = link->terms, term; next_term(&rest, &term);)
        *row++ = (struct row){ volume, start_of(term), term, link->id, link->created_ms };
    return row;
}

static enum status insert_rows(struct task *task, const struct row *rows, const struct row *end)
{
    struct sql_rows insert = sql_rows_new(
        task->arena, SLICE("INSERT INTO link_terms (volume, term, link_id, created_at)"), 4,
        (size_t)(end - rows));

    insert.tail = SLICE(" ON DUPLICATE KEY UPDATE link_id = link_id");
    for (const struct row *row = rows; row < end; row++)
        if (row == rows || row + 1 == end || !is_inner_mark(row))
            sql_rows_add(&insert, sql_int(row->volume), sql_bytes(row->term), sql_int(row->link_id),
                         sql_int(row->created_ms));
    return db_insert(task, insert);
}

enum status store_terms_add(struct task *task, struct link *const *links, size_t count)
{
    struct row *rows = arena_new(task->arena, struct row, count_rows(links, count)), *end = rows;

    for (size_t i = 0; i < count; i++)
        end = add_rows(end, links[i]);
    qsort(rows, (size_t)(end - rows), sizeof *rows, compare_rows);
    return insert_rows(task, rows, end);
}

enum status store_terms_remove(struct task *task, const struct link *link)
{
    struct text terms = text_in(task->arena);

    for (struct slice rest = link->terms, term; next_term(&rest, &term);)
        sql_list_add(&terms, sql_bytes(term));
    return db_query(task,
                    "DELETE FROM link_terms"
                    " WHERE volume = ? AND created_at = ? AND link_id = ? AND term IN ?",
                    sql_int(link->id / VOLUME_LINKS), sql_int(link->created_ms), sql_int(link->id),
                    sql_list(&terms));
}

#define TIMES_OF_TERM "SELECT created_at FROM link_terms t WHERE t.volume = v.volume AND t.term = ?"

enum status store_terms_volumes(struct task *task, struct slices terms, struct volumes *out)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement,
            "SELECT v.volume, (" TIMES_OF_TERM " ORDER BY created_at LIMIT 1),"
            " (" TIMES_OF_TERM " ORDER BY created_at DESC LIMIT 1) newest"
            " FROM (SELECT volume FROM link_terms GROUP BY volume) v WHERE TRUE",
            sql_bytes(SLICE("")), sql_bytes(SLICE("")));
    for (size_t i = 0; i < terms.count; i++)
        sql_add(&statement, " AND (" TIMES_OF_TERM " LIMIT 1) IS NOT NULL",
                sql_bytes(terms.items[i]));
    sql_add(&statement, " ORDER BY newest DESC, v.volume DESC");
    TRY(db_run(task, text_slice(&statement)));

    *out = (struct volumes){ arena_new(task->arena, struct volume, db_row_count(task)), 0 };
    while (db_next(task))
        out->items[out->count++] =
            (struct volume){ db_int(task, 0), db_int(task, 1), db_int(task, 2) };
    return ST_OK;
}

enum status store_terms_next(struct task *task, int64_t volume, struct slice low, struct slice high,
                             struct slice *out)
{
    TRY(db_query(task,
                 "SELECT term FROM link_terms WHERE volume = ? AND term > ? AND term < ?"
                 " ORDER BY term LIMIT 1",
                 sql_int(volume), sql_bytes(low), sql_bytes(high)));
    *out = db_next(task) ? db_copy(task, 0) : SLICE("");
    return ST_OK;
}
