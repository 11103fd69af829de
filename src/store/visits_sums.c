#include "store/visits_sums.h"

/* keys are the first two columns of a struct visit_sum, and ending follows the condition. */
static enum status select_sums(struct task *task, const struct visit_scope *scope, const char *keys,
                               struct slice ending, struct visit_sums *out)
{
    struct text statement = text_in(task->arena);

    text_printf(&statement,
                "SELECT %s, SUM(v.visits) AS people, SUM(v.bot_visits) AS bots"
                " FROM %s v JOIN links l ON l.id = v.link_id WHERE ",
                keys, scope->has_period ? "visit_days" : "link_visits");
    text_add(&statement, match_condition(task, &scope->match));
    if (scope->has_period)
        sql_add(&statement, " AND v.hourly IN (0, 1) AND v.day BETWEEN ? AND ?",
                sql_int(scope->first_day), sql_int(scope->last_day));
    text_add(&statement, ending);
    TRY(db_run(task, text_slice(&statement)));

    *out = (struct visit_sums){ arena_new(task->arena, struct visit_sum, db_row_count(task)), 0 };
    while (db_next(task))
        out->items[out->count++] = (struct visit_sum){ db_int(task, 0), db_copy(task, 1),
                                                       db_int(task, 2), db_int(task, 3) };
    return ST_OK;
}

enum status store_visits_overall(struct task *task, const struct visit_scope *scope, int64_t *links,
                                 struct visit_sum *out)
{
    const struct slice condition = match_condition(task, &scope->match);
    struct visit_sums sums;

    TRY(select_sums(task, scope, "0, ''", SLICE(""), &sums));
    TRY(db_run(task, text_format(task->arena, "SELECT COUNT(*) FROM links l WHERE %.*s",
                                 SLICE_ARG(condition))));
    INSIST(sums.count == 1 && db_next(task));
    *out = sums.items[0];
    *links = db_int(task, 0);
    return ST_OK;
}

enum status store_visits_by_day(struct task *task, const struct visit_scope *scope,
                                struct visit_sums *out)
{
    return select_sums(task, scope, "v.day, ''", SLICE(" GROUP BY v.day ORDER BY v.day"), out);
}

enum status store_visits_by_link(struct task *task, const struct visit_scope *scope, int64_t limit,
                                 struct visit_sums *out)
{
    return select_sums(task, scope, "v.link_id, ''",
                       sql(task->arena,
                           " GROUP BY v.link_id ORDER BY people DESC, bots DESC, v.link_id LIMIT ?",
                           sql_int(limit)),
                       out);
}

enum status store_visits_by_tags(struct task *task, const struct visit_scope *scope,
                                 struct visit_sums *out)
{
    /* By digest, since grouping looks at only the start of a long text. */
    return select_sums(task, scope, "0, MIN(l.tags)",
                       SLICE(" AND l.tags <> '' GROUP BY UNHEX(SHA2(l.tags, 256)) ORDER BY NULL"),
                       out);
}

enum status store_links_ranked(struct task *task, const struct match *match, enum ranking ranking,
                               int64_t skip, int64_t limit, struct links *out)
{
    static const char *const orders[] = {
        [RANK_MOST_VISITED] = "IFNULL(v.visits, 0) DESC, l.id",
        [RANK_LEAST_VISITED] = "IFNULL(v.visits, 0), l.id",
        [RANK_NEWEST] = "l.created_at DESC, l.id DESC",
        [RANK_AT_RANDOM] = "RAND()",
    };
    struct text condition = text_in(task->arena);

    text_add(&condition, match_condition(task, match));
    text_printf(&condition, " ORDER BY %s", orders[ranking]);
    sql_add(&condition, " LIMIT ? OFFSET ?", sql_int(limit), sql_int(skip));
    return store_links_where(task, text_slice(&condition), out);
}
