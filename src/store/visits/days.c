#include "store/visits/days.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/rfc3339.h"
#include "store/visits/page.h"

enum {
    PAGE_BYTES = 7500, /* Beyond this it is halved. InnoDB keeps a row of up to 8 KB in place. */
    PAGE_GROUPS_MAX = PAGE_BYTES / 4, /* More would never fit. */
    DAYS_PER_READ = 32,
    PAGES_PER_READ = 64,
    PAGES_PER_TIDYING = 64,
};

/* It holds the links above those of the page before it, up to last_link_id. */
struct stored_page {
    int64_t day, last_link_id;
    struct slice bytes;
};

struct stored_pages {
    struct stored_page *items;
    size_t count;
};

enum status store_days_damaged(struct task *task, int64_t day)
{
    return error_set(task->error, ST_UNAVAILABLE, "a row of visit_pages for %s is damaged",
                     rfc3339_format_day(day).text);
}

static enum status select_pages(struct task *task, struct slice condition, size_t limit,
                                struct stored_pages *out)
{
    TRY(db_run(task, text_format(task->arena,
                                 "SELECT day, last_link, page FROM visit_pages FORCE INDEX"
                                 " (PRIMARY) WHERE %.*s ORDER BY day, last_link LIMIT %zu",
                                 SLICE_ARG(condition), limit)));
    for (*out = (struct stored_pages){ 0 }; db_next(task);)
        *arena_append(task->arena, out) =
            (struct stored_page){ db_int(task, 0), db_int(task, 1), db_copy(task, 2) };
    return ST_OK;
}

static enum status unpack(struct task *task, const struct stored_page *page, struct groups *out)
{
    *out = (struct groups){ 0 };
    if (page->bytes.len > 0 && !page_read(page->bytes, page->day, task->arena, out))
        return store_days_damaged(task, page->day);
    return ST_OK;
}

static bool has_times(struct groups groups)
{
    for (size_t i = 0; i < groups.count; i++)
        if (groups.items[i].quarter != QUARTER_UNKNOWN)
            return true;
    return false;
}

/* The first groups, of whole links: at most so many, unless the first link has more. */
static struct groups first_links(struct groups groups, size_t about)
{
    const int64_t link_id = groups.items[MIN(about, groups.count - 1)].link_id;
    size_t start = MIN(about, groups.count), end = start;

    while (start > 0 && groups.items[start - 1].link_id == link_id)
        start--;
    while (end < groups.count && groups.items[end].link_id == link_id)
        end++;
    groups.count = start > 0 && about < groups.count ? start : end;
    return groups;
}

/* Writes groups as the page that ends at last_link_id, and as new ones before it if need be. */
static enum status write_pages(struct task *task, struct groups groups, int64_t last_link_id)
{
    struct sql_rows rows =
        sql_rows_new(task->arena, SLICE("INSERT INTO visit_pages (day, last_link, hourly, page)"),
                     4, groups.count);
    struct arena *scratch = arena_child(task->arena);

    rows.tail = SLICE(" ON DUPLICATE KEY UPDATE hourly = VALUE(hourly), page = VALUE(page)");
    for (; groups.count > 0; arena_reset(scratch)) {
        struct groups part = first_links(groups, PAGE_GROUPS_MAX);
        struct slice page = page_write(part, scratch);

        while (page.len > PAGE_BYTES && first_links(part, part.count / 2).count < part.count) {
            part = first_links(part, part.count / 2);
            page = page_write(part, scratch);
        }
        groups = (struct groups){ groups.items + part.count, groups.count - part.count };
        sql_rows_add(&rows, sql_int(part.items->day),
                     sql_int(groups.count > 0 ? part.items[part.count - 1].link_id : last_link_id),
                     sql_int(has_times(part)), sql_bytes(arena_copy(task->arena, page)));
    }
    return db_insert(task, rows);
}

static enum status replace_page(struct task *task, const struct stored_page *page,
                                struct groups groups)
{
    if (groups.count > 0)
        return write_pages(task, groups, page->last_link_id);
    return db_query(task, "DELETE FROM visit_pages WHERE day = ? AND last_link = ?",
                    sql_int(page->day), sql_int(page->last_link_id));
}

/* Applies an update to the groups of its link. False if they stay as they are. */
static bool apply(struct day_update *update, struct groups *groups, struct arena *arena)
{
    const size_t count = groups->count;

    update->found = groups_sum(*groups);
    if (update->action == DAY_RESTORE && update->found != update->before)
        return false;
    groups->count = 0;
    for (size_t i = 0; i < count && update->action != DAY_CLEAR; i++)
        if (update->action != DAY_REPLACE_OLD || !groups->items[i].is_old)
            groups->items[groups->count++] = groups->items[i];
    for (size_t i = 0; i < update->groups.count; i++) {
        struct group *group = arena_append(arena, groups);

        *group = update->groups.items[i];
        group->day = update->day;
        group->link_id = update->link_id;
    }
    return groups->count != count || update->groups.count > 0;
}

/* Moves the groups of the links up to that one from *rest to *to. */
static void move_through(struct groups *rest, int64_t link_id, struct groups *to,
                         struct arena *arena)
{
    for (; rest->count > 0 && rest->items->link_id <= link_id; rest->count--)
        *arena_append(arena, to) = *rest->items++;
}

/* Those that are still to be applied, in order. */
struct update_queue {
    struct day_update **next, **end;
};

static bool is_next_within(const struct update_queue *queue, int64_t day, int64_t last_link_id)
{
    return queue->next < queue->end && (*queue->next)->day == day &&
           (*queue->next)->link_id <= last_link_id;
}

/* Applies the first update, and all others that concern its page. */
static enum status update_page(struct task *task, struct update_queue *queue)
{
    struct stored_page page = { (*queue->next)->day, .last_link_id = INT64_MAX };
    struct stored_pages found;
    struct groups rest, updated = { 0 }, own = { 0 };
    bool has_changed = false;

    TRY(select_pages(task,
                     sql(task->arena, "day = ? AND last_link >= ?", sql_int(page.day),
                         sql_int((*queue->next)->link_id)),
                     1, &found));
    if (found.count > 0)
        page = found.items[0];
    TRY(unpack(task, &page, &rest));
    while (is_next_within(queue, page.day, page.last_link_id)) {
        const int64_t link_id = (*queue->next)->link_id;

        own.count = 0; /* Its room serves every link. */
        move_through(&rest, link_id - 1, &updated, task->arena);
        move_through(&rest, link_id, &own, task->arena);
        while (is_next_within(queue, page.day, link_id))
            has_changed |= apply(*queue->next++, &own, task->arena);

        struct groups bounded = own;
        groups_bound(&bounded, task->arena);
        move_through(&bounded, link_id, &updated, task->arena);
    }
    move_through(&rest, INT64_MAX, &updated, task->arena);
    return has_changed ? replace_page(task, &page, updated) : ST_OK;
}

static int compare_updates(const void *left, const void *right)
{
    const struct day_update *a = *(struct day_update *const *)left;
    const struct day_update *b = *(struct day_update *const *)right;

    if (a->day != b->day)
        return a->day < b->day ? -1 : 1;
    if (a->link_id != b->link_id)
        return a->link_id < b->link_id ? -1 : 1;
    return (a > b) - (a < b);
}

/* Whoever writes a day's pages holds its row of the calendar, and takes several in order. */
static struct sql_rows calendar_locks(struct arena *arena, size_t room)
{
    struct sql_rows rows = sql_rows_new(arena, SLICE("INSERT INTO visit_calendar (day)"), 1, room);

    rows.tail = SLICE(" ON DUPLICATE KEY UPDATE turn = turn + 1");
    return rows;
}

enum status store_days_update(struct task *task, struct day_update *updates, size_t count)
{
    struct day_update **sorted = arena_new(task->arena, struct day_update *, count);
    struct sql_rows locks = calendar_locks(task->arena, count);
    struct task step = task_with_scratch(task);

    for (size_t i = 0; i < count; i++)
        sorted[i] = &updates[i];
    qsort((void *)sorted, count, sizeof(struct day_update *), compare_updates);
    for (size_t i = 0; i < count; i++)
        if (i == 0 || sorted[i]->day != sorted[i - 1]->day)
            sql_rows_add(&locks, sql_int(sorted[i]->day));
    TRY(db_insert(task, locks));
    for (struct update_queue queue = { sorted, sorted + count }; queue.next < queue.end;
         arena_reset(step.arena))
        TRY(update_page(&step, &queue));
    return ST_OK;
}

enum status store_days_add(struct task *task, struct groups groups)
{
    struct day_update *updates = arena_new(task->arena, struct day_update, groups.count);
    size_t count = 0;

    for (groups_merge(&groups); groups.count > 0;) {
        const struct groups day = groups_take_day(&groups);

        updates[count++] =
            (struct day_update){ day.items->day, day.items->link_id, DAY_ADD, .groups = day };
    }
    return store_days_update(task, updates, count);
}

/* For some days, the pages that are still to be read. */
struct page_ranges {
    struct page_range {
        int64_t day, low, high; /* Of last_link. */
    } items[DAYS_PER_READ];
    size_t count;
};

/* The first days of the range on which anything was stored. */
static enum status find_ranges(struct task *task, struct day_range range, struct page_ranges *out)
{
    struct text ends = text_in(task->arena);

    TRY(db_query(task,
                 "SELECT day FROM visit_calendar WHERE day BETWEEN ? AND ? ORDER BY day LIMIT ?",
                 sql_int(range.first_day), sql_int(range.last_day), sql_int(DAYS_PER_READ)));
    for (out->count = 0; db_next(task); out->count++)
        out->items[out->count] =
            (struct page_range){ db_int(task, 0), range.first_link_id, INT64_MAX };
    if (out->count == 0 || range.last_link_id == INT64_MAX)
        return ST_OK;

    /* As a correlated subquery, this would read each day from its start. */
    for (size_t i = 0; i < out->count; i++) {
        text_str(&ends, i > 0 ? " UNION ALL " : "");
        sql_add(&ends, "SELECT ?, MIN(last_link) FROM visit_pages WHERE day = ? AND last_link >= ?",
                sql_int((int64_t)i), sql_int(out->items[i].day), sql_int(range.last_link_id));
    }
    TRY(db_run(task, text_slice(&ends)));
    while (db_next(task))
        if (db_int(task, 1) != 0)
            out->items[db_int(task, 0)].high = db_int(task, 1);
    return ST_OK;
}

static enum status scan_ranges(struct task *task, const struct page_ranges *ranges,
                               page_visit_fn *visit, void *context)
{
    struct stored_pages pages = { .count = PAGES_PER_READ };

    for (struct stored_page last = { .day = -1 }; pages.count == PAGES_PER_READ;
         arena_reset(task->arena)) {
        struct text condition = text_in(task->arena);

        text_str(&condition, "FALSE");
        for (const struct page_range *r = ranges->items; r < ranges->items + ranges->count; r++)
            if (r->day >= last.day)
                sql_add(&condition, " OR (day = ? AND last_link > ? AND last_link <= ?)",
                        sql_int(r->day),
                        sql_int(r->day == last.day ? last.last_link_id : r->low - 1),
                        sql_int(r->high));
        TRY(select_pages(task, text_slice(&condition), PAGES_PER_READ, &pages));
        for (size_t i = 0; i < pages.count; i++) {
            last = pages.items[i];
            TRY(visit(task, last.day, last.bytes, context));
        }
    }
    return ST_OK;
}

enum status store_days_scan(struct task *task, struct day_range range, page_visit_fn *visit,
                            void *context)
{
    struct task step = task_with_scratch(task);

    for (struct page_ranges ranges;; range.first_day = ranges.items[DAYS_PER_READ - 1].day + 1) {
        TRY(find_ranges(&step, range, &ranges));
        if (ranges.count > 0)
            TRY(scan_ranges(&step, &ranges, visit, context));
        if (ranges.count < DAYS_PER_READ)
            return ST_OK;
    }
}

static enum status drop_page_times(struct task *task, const struct stored_page *page)
{
    struct groups groups;

    TRY(unpack(task, page, &groups));
    for (size_t i = 0; i < groups.count; i++)
        groups.items[i].quarter = QUARTER_UNKNOWN;
    groups_merge(&groups);
    return replace_page(task, page, groups);
}

static enum status drop_times(struct task *task, void *day)
{
    const struct sql_value number = sql_int(*(int64_t *)day);
    struct sql_rows lock = calendar_locks(task->arena, 1);
    struct task step = task_with_scratch(task);
    struct stored_pages pages;

    sql_rows_add(&lock, number);
    TRY(db_insert(task, lock));
    TRY(select_pages(task, sql(task->arena, "day = ? AND hourly", number), PAGES_PER_TIDYING,
                     &pages));
    for (size_t i = 0; i < pages.count; i++, arena_reset(step.arena))
        TRY(drop_page_times(&step, &pages.items[i]));
    return ST_OK;
}

/* A transaction for each day, since an imported history has many days of few pages. */
enum status store_days_drop_times(struct task *task, int64_t day, bool *more)
{
    struct task step = task_with_scratch(task);
    int64_t days[PAGES_PER_TIDYING];
    size_t count = 0;

    TRY(db_query(task,
                 "SELECT day FROM visit_pages WHERE hourly = 1 AND day < ? ORDER BY day LIMIT ?",
                 sql_int(day), sql_int(PAGES_PER_TIDYING)));
    *more |= db_row_count(task) == PAGES_PER_TIDYING;
    while (db_next(task))
        if (count == 0 || db_int(task, 0) != days[count - 1])
            days[count++] = db_int(task, 0);
    for (size_t i = 0; i < count; i++, arena_reset(step.arena))
        TRY(db_transact(&step, drop_times, &days[i]));
    return ST_OK;
}

enum status store_days_drop(struct task *task, int64_t day, bool *more)
{
    TRY(db_query(task, "DELETE FROM visit_pages WHERE day < ? ORDER BY day, last_link LIMIT ?",
                 sql_int(day), sql_int(PAGES_PER_TIDYING)));
    *more |= db_row_count(task) == PAGES_PER_TIDYING;
    return ST_OK;
}
