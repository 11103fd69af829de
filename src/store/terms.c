#include "store/terms.h"

#include <stdlib.h>

/* A volume's bounds are two rows with an empty term, so the statement that adds terms widens them
 * too. The oldest time is negated, which makes both a maximum. */
enum bound { BOUND_NEWEST, BOUND_OLDEST };

struct row {
    int64_t volume;
    struct slice term;
    int64_t link_id, created_ms;
};

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = left, *b = right;

    if (a->volume != b->volume)
        return a->volume < b->volume ? -1 : 1;
    const int order = slice_compare(a->term, b->term);
    if (order != 0)
        return order;
    if (a->link_id != b->link_id)
        return a->link_id < b->link_id ? -1 : 1;
    return (a->created_ms < b->created_ms) - (a->created_ms > b->created_ms);
}

/* Of rows with one key, compare_rows has put the greatest first. */
static bool same_key(const struct row *a, const struct row *b)
{
    return a->volume == b->volume && a->link_id == b->link_id && slice_equal(a->term, b->term);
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
    size_t rows = 2 * count;

    for (size_t i = 0; i < count; i++)
        for (struct slice rest = links[i]->terms, term; next_term(&rest, &term);)
            rows++;
    return rows;
}

static struct row *add_rows(struct row *row, const struct link *link)
{
    const int64_t volume = link->id / VOLUME_LINKS;

    *row++ = (struct row){ volume, SLICE(""), BOUND_NEWEST, link->created_ms };
    *row++ = (struct row){ volume, SLICE(""), BOUND_OLDEST, -link->created_ms };
    for (struct slice rest = link->terms, term; next_term(&rest, &term);)
        *row++ = (struct row){ volume, term, link->id, link->created_ms };
    return row;
}

static enum status insert_rows(struct task *task, const struct row *rows, const struct row *end)
{
    struct sql_rows insert = sql_rows_new(
        task->arena, SLICE("INSERT INTO link_terms (volume, term, link_id, created_at)"), 4,
        (size_t)(end - rows));

    insert.tail =
        SLICE(" ON DUPLICATE KEY UPDATE created_at = GREATEST(created_at, VALUES(created_at))");
    for (const struct row *row = rows; row < end; row++)
        if (row == rows || !same_key(row - 1, row))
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
    struct text statement = text_in(task->arena);

    sql_add(&statement, "DELETE FROM link_terms WHERE volume = ? AND link_id = ? AND term IN (NULL",
            sql_int(link->id / VOLUME_LINKS), sql_int(link->id));
    for (struct slice rest = link->terms, term; next_term(&rest, &term);)
        sql_add(&statement, ", ?", sql_bytes(term));
    sql_add(&statement, ")");
    return db_run(task, text_slice(&statement));
}

enum status store_terms_volumes(struct task *task, struct volumes *out)
{
    TRY(db_query(task,
                 "SELECT v.volume, -old.created_at, new.created_at"
                 " FROM (SELECT volume FROM link_terms GROUP BY volume) v"
                 " STRAIGHT_JOIN link_terms old"
                 "  ON old.volume = v.volume AND old.term = '' AND old.link_id = ?"
                 " STRAIGHT_JOIN link_terms new"
                 "  ON new.volume = v.volume AND new.term = '' AND new.link_id = ?"
                 " ORDER BY new.created_at DESC, v.volume DESC",
                 sql_int(BOUND_OLDEST), sql_int(BOUND_NEWEST)));

    *out = (struct volumes){ arena_new(task->arena, struct volume, db_row_count(task)), 0 };
    while (db_next(task))
        out->items[out->count++] =
            (struct volume){ db_int(task, 0), db_int(task, 1), db_int(task, 2) };
    return ST_OK;
}
