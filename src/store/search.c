#include "store/search.h"

#include <stdlib.h>

#include "store/terms.h"

#define POSITION_BOTTOM ((struct list_position){ INT64_MIN, INT64_MIN })

enum {
    TERMS_PER_LOOKUP = 3, /* Rows of the index that can be sorted while one link is looked up. */
    WALK_SLACK = 1000,    /* Links that are cheap enough to read on the off chance. */
};

struct search_run {
    struct task *task;
    struct slice condition, owner;
    struct list_position after;
    size_t limit;
    struct volumes volumes;
    struct list_positions found; /* The best so far, newest first, with room for twice the limit. */
};

/* An index hint, and roughly how many rows it leads to. */
struct hint_estimate {
    const struct index_hint *hint;
    int64_t terms, codes;
};

static bool is_below(struct list_position a, struct list_position b)
{
    return a.created_ms != b.created_ms ? a.created_ms < b.created_ms : a.id < b.id;
}

static int newest_first(const void *left, const void *right)
{
    const struct list_position *a = left, *b = right;

    return is_below(*a, *b) - is_below(*b, *a);
}

static bool is_full(const struct search_run *search)
{
    return search->found.count == search->limit;
}

/* What a link must stand above to improve on those that have been found. */
static struct list_position lower_bound_of(const struct search_run *search)
{
    return is_full(search) ? search->found.items[search->limit - 1] : POSITION_BOTTOM;
}

/* Keeps the best of what was found before and of the rows just selected. */
static void take_rows(struct search_run *search)
{
    struct list_position *items = search->found.items;
    size_t count = search->found.count, kept = 0;

    while (db_next(search->task))
        items[count++] = (struct list_position){ db_int(search->task, 0), db_int(search->task, 1) };
    qsort(items, count, sizeof *items, newest_first);
    for (size_t i = 0; i < count && kept < search->limit; i++)
        if (kept == 0 || items[kept - 1].id != items[i].id)
            items[kept++] = items[i];
    search->found.count = kept;
}

/* The columns of a list position, in some table. */
struct columns {
    const char *created, *id;
};

static const struct columns of_links = { "l.created_at", "l.id" };
static const struct columns of_terms = { "t.created_at", "t.link_id" };

static void add_bound(struct text *statement, struct columns columns, char side,
                      struct list_position position)
{
    struct slice pattern = text_format(statement->arena, " AND (%s %c ? OR %s = ? AND %s %c ?)",
                                       columns.created, side, columns.created, columns.id, side);

    sql_add(statement, pattern.ptr, sql_int(position.created_ms), sql_int(position.created_ms),
            sql_int(position.id));
}

/* Takes the newest matches above lower_bound among the rows of source: tables and a WHERE. */
static enum status take_matches(struct search_run *search, struct columns columns,
                                struct slice source, struct list_position lower_bound)
{
    struct text statement = text_in(search->task->arena);

    text_printf(&statement, "SELECT %s, %s FROM %.*s AND %.*s", columns.created, columns.id,
                SLICE_ARG(source), SLICE_ARG(search->condition));
    add_bound(&statement, columns, '<', search->after);
    add_bound(&statement, columns, '>', lower_bound);
    text_printf(&statement, " ORDER BY %s DESC, %s DESC LIMIT %zu", columns.created, columns.id,
                search->limit);
    TRY(db_run(search->task, text_slice(&statement)));
    take_rows(search);
    return ST_OK;
}

/* Sources of rows. */

static struct slice links_in_order(const struct search_run *search)
{
    if (search->owner.len == 0)
        return SLICE("links l FORCE INDEX (by_age) WHERE TRUE");
    return sql(search->task->arena, "links l FORCE INDEX (by_owner) WHERE l.owner = ?",
               sql_bytes(search->owner));
}

static struct slice links_by_code(const struct search_run *search, struct slice start)
{
    return sql(search->task->arena,
               "links l FORCE INDEX (by_code) WHERE l.code >= ? AND l.code < ?", sql_bytes(start),
               sql_bytes(text_format(search->task->arena, "%.*s\xff", SLICE_ARG(start))));
}

static void add_term_range(struct text *source, const struct index_hint *hint,
                           struct volumes volumes)
{
    struct text numbers = text_in(source->arena);

    for (size_t i = 0; i < volumes.count; i++)
        sql_list_add(&numbers, sql_int(volumes.items[i].number));
    sql_add(source, " WHERE t.volume IN ?", sql_list(&numbers));
    if (hint->is_exact)
        sql_add(source, " AND t.term = ?", sql_bytes(hint->low));
    else
        sql_add(source, " AND t.term >= ? AND t.term < ?", sql_bytes(hint->low),
                sql_bytes(hint->high));
}

static struct slice links_by_term(const struct search_run *search, const struct index_hint *hint,
                                  struct volumes volumes)
{
    struct text source = text_in(search->task->arena);

    sql_add(&source, "link_terms t FORCE INDEX (PRIMARY)"
                     " STRAIGHT_JOIN links l FORCE INDEX (PRIMARY) ON l.id = t.link_id");
    add_term_range(&source, hint, volumes);
    if (hint->is_start) /* Only the first of a link's terms counts, so that it takes one row. */
        sql_add(&source,
                " AND LOCATE(CONCAT(x'0a', t.term, x'0a'), l.terms)"
                " = LOCATE(CONCAT(x'0a', ?), l.terms)",
                sql_bytes(hint->low));
    return text_slice(&source);
}

/* Choosing a way. */

/* The optimizer finds both ends of each range in the index, which costs the same for any size. */
static enum status count_rows(struct search_run *search, struct slice source, int64_t *rows)
{
    enum { ROWS_COLUMN = 8 };
    struct task *task = search->task;

    TRY(db_run(task, text_format(task->arena, "EXPLAIN SELECT 1 FROM %.*s", SLICE_ARG(source))));
    *rows = db_next(task) ? db_int(task, ROWS_COLUMN) : 0;
    return ST_OK;
}

static enum status measure(struct search_run *search, const struct index_hint *hint,
                           struct hint_estimate *out)
{
    struct text terms = text_in(search->task->arena);

    *out = (struct hint_estimate){ .hint = hint };
    sql_add(&terms, "link_terms t FORCE INDEX (PRIMARY)");
    add_term_range(&terms, hint, search->volumes);
    TRY(count_rows(search, text_slice(&terms), &out->terms));
    if (hint->code_start.len > 0)
        TRY(count_rows(search, links_by_code(search, hint->code_start), &out->codes));
    return ST_OK;
}

static int64_t rows_of(struct hint_estimate estimate)
{
    return estimate.terms + estimate.codes + 1;
}

static enum status find_rarest(struct search_run *search, const struct query *query,
                               struct hint_estimate *rarest)
{
    TRY(measure(search, &query->hints[0], rarest));
    for (size_t i = 1; i < query->hint_count && rows_of(*rarest) > (int64_t)search->limit; i++) {
        struct hint_estimate estimate;
        TRY(measure(search, &query->hints[i], &estimate));
        if (rows_of(estimate) < rows_of(*rarest))
            *rarest = estimate;
    }
    return ST_OK;
}

/* How many links to read in order before following the hint; 0 if the hint is the better bet. */
static int64_t walk_length(const struct search_run *search, struct hint_estimate estimate,
                           int64_t links)
{
    const int64_t volumes = (int64_t)search->volumes.count;
    const int64_t index_cost = estimate.terms / volumes / TERMS_PER_LOOKUP + estimate.codes;
    const int64_t walk_cost = (int64_t)search->limit * links / rows_of(estimate);
    const int64_t generous = 4 * walk_cost + WALK_SLACK;

    if (estimate.hint->is_exact || walk_cost >= index_cost)
        return 0;
    return generous < index_cost ? generous : index_cost;
}

/* The ways. */

/* Reads up to that many links in order. *done: none of the rest could improve the result. */
static enum status walk(struct search_run *search, int64_t length, bool *done)
{
    struct task *task = search->task;
    struct text statement = text_in(task->arena);

    text_printf(&statement, "SELECT l.created_at, l.id FROM %s", links_in_order(search).ptr);
    add_bound(&statement, of_links, '<', search->after);
    sql_add(&statement, " ORDER BY l.created_at DESC, l.id DESC LIMIT ?, 1", sql_int(length));
    TRY(db_run(task, text_slice(&statement)));

    const bool has_more = db_next(task);
    const struct list_position end =
        has_more ? (struct list_position){ db_int(task, 0), db_int(task, 1) } : POSITION_BOTTOM;
    TRY(take_matches(search, of_links, links_in_order(search), end));
    *done = !has_more || is_full(search);
    return ST_OK;
}

/* Takes up to count volumes from the front of *rest, of those that could improve the result. */
static struct volumes next_volumes(const struct search_run *search, struct volumes *rest,
                                   size_t count)
{
    struct volumes taken = { arena_new(search->task->arena, struct volume, rest->count), 0 };

    for (; rest->count > 0 && taken.count < count; rest->items++, rest->count--) {
        const struct volume volume = *rest->items;
        const struct list_position lowest = { volume.oldest_ms, volume.number * VOLUME_LINKS };
        const struct list_position highest = { volume.newest_ms, lowest.id + VOLUME_LINKS - 1 };

        if (is_below(lowest, search->after) && is_below(lower_bound_of(search), highest))
            taken.items[taken.count++] = volume;
    }
    return taken;
}

static enum status follow_hint(struct search_run *search, struct hint_estimate estimate)
{
    struct volumes rest = search->volumes;
    const size_t growth =
        estimate.hint->is_exact ? 1 : 2; /* Two volumes would have to be sorted. */

    /* Starts with as many volumes as should fill the page twice. */
    for (size_t count = 2 * search->limit * rest.count / (size_t)(estimate.terms + 1) + 1;;
         count *= growth) {
        const struct volumes next = next_volumes(search, &rest, count);
        if (next.count == 0)
            break;
        TRY(take_matches(search, of_terms, links_by_term(search, estimate.hint, next),
                         lower_bound_of(search)));
    }
    if (estimate.hint->code_start.len == 0)
        return ST_OK;
    return take_matches(search, of_links, links_by_code(search, estimate.hint->code_start),
                        lower_bound_of(search));
}

static enum status walk_to_the_end(struct search_run *search)
{
    return take_matches(search, of_links, links_in_order(search), POSITION_BOTTOM);
}

/* Leaves out the volumes that lack one of the exact terms, and the links newer than the rest. */
static enum status narrow_volumes(struct search_run *search, const struct query *query)
{
    struct slices terms = { arena_new(search->task->arena, struct slice, query->hint_count), 0 };

    for (size_t i = 0; i < query->hint_count; i++)
        if (query->hints[i].is_exact)
            terms.items[terms.count++] = query->hints[i].low;
    TRY(store_terms_volumes(search->task, terms, &search->volumes));
    if (search->volumes.count > 0 && search->volumes.items[0].newest_ms < search->after.created_ms)
        search->after = (struct list_position){ search->volumes.items[0].newest_ms, INT64_MAX };
    return ST_OK;
}

static enum status run(struct search_run *search, const struct query *query)
{
    if (query->hint_count == 0)
        return walk_to_the_end(search);
    TRY(narrow_volumes(search, query));
    if (search->volumes.count == 0)
        return ST_OK;

    struct hint_estimate estimate;
    TRY(find_rarest(search, query, &estimate));
    int64_t owned = INT64_MAX;
    if (search->owner.len > 0)
        TRY(count_rows(search, links_in_order(search), &owned));
    if (owned <= rows_of(estimate))
        return walk_to_the_end(search);

    int64_t links;
    TRY(count_rows(search, SLICE("links"), &links));
    const int64_t length = walk_length(search, estimate, links);
    bool done = false;
    if (length > 0)
        TRY(walk(search, length, &done));
    return done ? ST_OK : follow_hint(search, estimate);
}

enum status store_search(struct task *task, const struct query *query, struct list_position after,
                         size_t limit, struct list_positions *out)
{
    struct search_run search = {
        .task = task,
        .condition = match_condition(task, &query->match),
        .owner = query->match.owner,
        .after = after,
        .limit = limit,
        .found.items = arena_new(task->arena, struct list_position, 2 * limit),
    };

    TRY(run(&search, query));
    *out = search.found;
    return ST_OK;
}

enum status store_search_fetch(struct task *task, const struct query *query,
                               struct list_positions positions, struct links *out)
{
    struct text ids = text_in(task->arena), condition = text_in(task->arena);

    for (size_t i = 0; i < positions.count; i++)
        sql_list_add(&ids, sql_int(positions.items[i].id));
    sql_add(&condition, "l.id IN ?", sql_list(&ids));
    text_printf(&condition, " AND %s ORDER BY l.created_at DESC, l.id DESC",
                match_condition(task, &query->match).ptr);
    return store_links_where(task, text_slice(&condition), out);
}
