#include "store/search.h"

#include <stdlib.h>

#include "store/terms.h"

#define PLACE_BOTTOM ((struct place){ INT64_MIN, INT64_MIN })

enum {
    TERMS_PER_LOOKUP = 3, /* Rows of the index that can be sorted while one link is looked up. */
    WALK_SLACK = 1000,    /* Links that are cheap enough to read on the off chance. */
};

struct hunt {
    struct task *task;
    struct slice condition, owner;
    struct place after;
    size_t limit;
    struct volumes volumes;
    struct places found; /* The best so far, newest first, with room for twice the limit. */
};

/* A clue, and roughly how many rows it leads to. */
struct trail {
    const struct clue *clue;
    int64_t terms, codes;
};

static bool is_below(struct place a, struct place b)
{
    return a.created_ms != b.created_ms ? a.created_ms < b.created_ms : a.id < b.id;
}

static int newest_first(const void *left, const void *right)
{
    const struct place *a = left, *b = right;

    return is_below(*a, *b) - is_below(*b, *a);
}

static bool is_full(const struct hunt *hunt)
{
    return hunt->found.count == hunt->limit;
}

/* What a link must stand above to improve on those that have been found. */
static struct place floor_of(const struct hunt *hunt)
{
    return is_full(hunt) ? hunt->found.items[hunt->limit - 1] : PLACE_BOTTOM;
}

/* Keeps the best of what was found before and of the rows just selected. */
static void take_rows(struct hunt *hunt)
{
    struct place *items = hunt->found.items;
    size_t count = hunt->found.count, kept = 0;

    while (db_next(hunt->task))
        items[count++] = (struct place){ db_int(hunt->task, 0), db_int(hunt->task, 1) };
    qsort(items, count, sizeof *items, newest_first);
    for (size_t i = 0; i < count && kept < hunt->limit; i++)
        if (kept == 0 || items[kept - 1].id != items[i].id)
            items[kept++] = items[i];
    hunt->found.count = kept;
}

/* The columns of a place, in some table. */
struct columns {
    const char *created, *id;
};

static const struct columns of_links = { "l.created_at", "l.id" };
static const struct columns of_terms = { "t.created_at", "t.link_id" };

static void add_bound(struct text *statement, struct columns columns, char side, struct place place)
{
    struct slice pattern = text_format(statement->arena, " AND (%s %c ? OR %s = ? AND %s %c ?)",
                                       columns.created, side, columns.created, columns.id, side);

    sql_add(statement, pattern.ptr, sql_int(place.created_ms), sql_int(place.created_ms),
            sql_int(place.id));
}

/* Takes the newest matches above floor among the rows of source: tables and a WHERE. */
static enum status take_matches(struct hunt *hunt, struct columns columns, struct slice source,
                                struct place floor)
{
    struct text statement = text_in(hunt->task->arena);

    text_printf(&statement, "SELECT %s, %s FROM %.*s AND %.*s", columns.created, columns.id,
                SLICE_ARG(source), SLICE_ARG(hunt->condition));
    add_bound(&statement, columns, '<', hunt->after);
    add_bound(&statement, columns, '>', floor);
    text_printf(&statement, " ORDER BY %s DESC, %s DESC LIMIT %zu", columns.created, columns.id,
                hunt->limit);
    TRY(db_run(hunt->task, text_slice(&statement)));
    take_rows(hunt);
    return ST_OK;
}

/* Sources of rows. */

static struct slice links_in_order(const struct hunt *hunt)
{
    if (hunt->owner.len == 0)
        return SLICE("links l FORCE INDEX (by_age) WHERE TRUE");
    return sql(hunt->task->arena, "links l FORCE INDEX (by_owner) WHERE l.owner = ?",
               sql_bytes(hunt->owner));
}

static struct slice links_by_code(const struct hunt *hunt, struct slice start)
{
    return sql(hunt->task->arena, "links l FORCE INDEX (by_code) WHERE l.code >= ? AND l.code < ?",
               sql_bytes(start),
               sql_bytes(text_format(hunt->task->arena, "%.*s\xff", SLICE_ARG(start))));
}

static void add_term_range(struct text *source, const struct clue *clue, struct volumes volumes)
{
    struct text numbers = text_in(source->arena);

    for (size_t i = 0; i < volumes.count; i++)
        sql_list_add(&numbers, sql_int(volumes.items[i].number));
    sql_add(source, " WHERE t.volume IN ?", sql_list(&numbers));
    if (clue->is_exact)
        sql_add(source, " AND t.term = ?", sql_bytes(clue->low));
    else
        sql_add(source, " AND t.term >= ? AND t.term < ?", sql_bytes(clue->low),
                sql_bytes(clue->high));
}

static struct slice links_by_term(const struct hunt *hunt, const struct clue *clue,
                                  struct volumes volumes)
{
    struct text source = text_in(hunt->task->arena);

    sql_add(&source, "link_terms t FORCE INDEX (PRIMARY)"
                     " STRAIGHT_JOIN links l FORCE INDEX (PRIMARY) ON l.id = t.link_id");
    add_term_range(&source, clue, volumes);
    if (clue->is_start) /* Only the first of a link's terms counts, so that it takes one row. */
        sql_add(&source,
                " AND LOCATE(CONCAT(x'0a', t.term, x'0a'), l.terms)"
                " = LOCATE(CONCAT(x'0a', ?), l.terms)",
                sql_bytes(clue->low));
    return text_slice(&source);
}

/* Choosing a way. */

/* The optimizer finds both ends of each range in the index, which costs the same for any size. */
static enum status estimate(struct hunt *hunt, struct slice source, int64_t *rows)
{
    enum { ROWS_COLUMN = 8 };
    struct task *task = hunt->task;

    TRY(db_run(task, text_format(task->arena, "EXPLAIN SELECT 1 FROM %.*s", SLICE_ARG(source))));
    *rows = db_next(task) ? db_int(task, ROWS_COLUMN) : 0;
    return ST_OK;
}

static enum status measure(struct hunt *hunt, const struct clue *clue, struct trail *out)
{
    struct text terms = text_in(hunt->task->arena);

    *out = (struct trail){ .clue = clue };
    sql_add(&terms, "link_terms t FORCE INDEX (PRIMARY)");
    add_term_range(&terms, clue, hunt->volumes);
    TRY(estimate(hunt, text_slice(&terms), &out->terms));
    if (clue->code_start.len > 0)
        TRY(estimate(hunt, links_by_code(hunt, clue->code_start), &out->codes));
    return ST_OK;
}

static int64_t rows_of(struct trail trail)
{
    return trail.terms + trail.codes + 1;
}

static enum status find_rarest(struct hunt *hunt, const struct query *query, struct trail *rarest)
{
    TRY(measure(hunt, &query->clues[0], rarest));
    for (size_t i = 1; i < query->clue_count && rows_of(*rarest) > (int64_t)hunt->limit; i++) {
        struct trail trail;
        TRY(measure(hunt, &query->clues[i], &trail));
        if (rows_of(trail) < rows_of(*rarest))
            *rarest = trail;
    }
    return ST_OK;
}

/* How many links to read in order before following the trail; 0 if the trail is the better bet. */
static int64_t walk_length(const struct hunt *hunt, struct trail trail, int64_t links)
{
    const int64_t volumes = (int64_t)hunt->volumes.count;
    const int64_t trail_cost = trail.terms / volumes / TERMS_PER_LOOKUP + trail.codes;
    const int64_t walk_cost = (int64_t)hunt->limit * links / rows_of(trail);
    const int64_t generous = 4 * walk_cost + WALK_SLACK;

    if (trail.clue->is_exact || walk_cost >= trail_cost)
        return 0;
    return generous < trail_cost ? generous : trail_cost;
}

/* The ways. */

/* Reads up to that many links in order. *done: none of the rest could improve the result. */
static enum status walk(struct hunt *hunt, int64_t length, bool *done)
{
    struct task *task = hunt->task;
    struct text statement = text_in(task->arena);

    text_printf(&statement, "SELECT l.created_at, l.id FROM %s", links_in_order(hunt).ptr);
    add_bound(&statement, of_links, '<', hunt->after);
    sql_add(&statement, " ORDER BY l.created_at DESC, l.id DESC LIMIT ?, 1", sql_int(length));
    TRY(db_run(task, text_slice(&statement)));

    const bool has_more = db_next(task);
    const struct place end =
        has_more ? (struct place){ db_int(task, 0), db_int(task, 1) } : PLACE_BOTTOM;
    TRY(take_matches(hunt, of_links, links_in_order(hunt), end));
    *done = !has_more || is_full(hunt);
    return ST_OK;
}

/* Takes up to count volumes from the front of *rest, of those that could improve the result. */
static struct volumes next_volumes(const struct hunt *hunt, struct volumes *rest, size_t count)
{
    struct volumes taken = { arena_new(hunt->task->arena, struct volume, rest->count), 0 };

    for (; rest->count > 0 && taken.count < count; rest->items++, rest->count--) {
        const struct volume volume = *rest->items;
        const struct place lowest = { volume.oldest_ms, volume.number * VOLUME_LINKS };
        const struct place highest = { volume.newest_ms, lowest.id + VOLUME_LINKS - 1 };

        if (is_below(lowest, hunt->after) && is_below(floor_of(hunt), highest))
            taken.items[taken.count++] = volume;
    }
    return taken;
}

static enum status follow(struct hunt *hunt, struct trail trail)
{
    struct volumes rest = hunt->volumes;
    const size_t growth = trail.clue->is_exact ? 1 : 2; /* Two volumes would have to be sorted. */

    /* Starts with as many volumes as should fill the page twice. */
    for (size_t count = 2 * hunt->limit * rest.count / (size_t)(trail.terms + 1) + 1;;
         count *= growth) {
        const struct volumes next = next_volumes(hunt, &rest, count);
        if (next.count == 0)
            break;
        TRY(take_matches(hunt, of_terms, links_by_term(hunt, trail.clue, next), floor_of(hunt)));
    }
    if (trail.clue->code_start.len == 0)
        return ST_OK;
    return take_matches(hunt, of_links, links_by_code(hunt, trail.clue->code_start),
                        floor_of(hunt));
}

static enum status walk_to_the_end(struct hunt *hunt)
{
    return take_matches(hunt, of_links, links_in_order(hunt), PLACE_BOTTOM);
}

/* Leaves out the volumes that lack one of the exact terms, and the links newer than the rest. */
static enum status narrow(struct hunt *hunt, const struct query *query)
{
    struct slices terms = { arena_new(hunt->task->arena, struct slice, query->clue_count), 0 };

    for (size_t i = 0; i < query->clue_count; i++)
        if (query->clues[i].is_exact)
            terms.items[terms.count++] = query->clues[i].low;
    TRY(store_terms_volumes(hunt->task, terms, &hunt->volumes));
    if (hunt->volumes.count > 0 && hunt->volumes.items[0].newest_ms < hunt->after.created_ms)
        hunt->after = (struct place){ hunt->volumes.items[0].newest_ms, INT64_MAX };
    return ST_OK;
}

static enum status run(struct hunt *hunt, const struct query *query)
{
    if (query->clue_count == 0)
        return walk_to_the_end(hunt);
    TRY(narrow(hunt, query));
    if (hunt->volumes.count == 0)
        return ST_OK;

    struct trail trail;
    TRY(find_rarest(hunt, query, &trail));
    int64_t owned = INT64_MAX;
    if (hunt->owner.len > 0)
        TRY(estimate(hunt, links_in_order(hunt), &owned));
    if (owned <= rows_of(trail))
        return walk_to_the_end(hunt);

    int64_t links;
    TRY(estimate(hunt, SLICE("links"), &links));
    const int64_t length = walk_length(hunt, trail, links);
    bool done = false;
    if (length > 0)
        TRY(walk(hunt, length, &done));
    return done ? ST_OK : follow(hunt, trail);
}

enum status store_search(struct task *task, const struct query *query, struct place after,
                         size_t limit, struct places *out)
{
    struct hunt hunt = {
        .task = task,
        .condition = match_condition(task, &query->match),
        .owner = query->match.owner,
        .after = after,
        .limit = limit,
        .found.items = arena_new(task->arena, struct place, 2 * limit),
    };

    TRY(run(&hunt, query));
    *out = hunt.found;
    return ST_OK;
}

enum status store_search_fetch(struct task *task, const struct query *query, struct places places,
                               struct links *out)
{
    struct text ids = text_in(task->arena), condition = text_in(task->arena);

    for (size_t i = 0; i < places.count; i++)
        sql_list_add(&ids, sql_int(places.items[i].id));
    sql_add(&condition, "l.id IN ?", sql_list(&ids));
    text_printf(&condition, " AND %s ORDER BY l.created_at DESC, l.id DESC",
                match_condition(task, &query->match).ptr);
    return store_links_where(task, text_slice(&condition), out);
}
