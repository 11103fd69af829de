#include "transfer/export.h"

#include <sys/param.h>

#include "base/log.h"
#include "store/visits/days.h"
#include "store/visits/old_days.h"
#include "store/visits/page.h"
#include "transfer/backup/backup_accounts.h"
#include "transfer/backup/backup_plans.h"
#include "transfer/link_csv.h"

enum { LINKS_PER_PAGE = 500, EDITS_PER_PAGE = 200 };

struct exporting {
    struct task task; /* Its arena is emptied after each page. */
    export_sink *sink;
    void *context;
    struct text page;
    int64_t lines;
};

static enum status flush(struct exporting *e)
{
    enum status status = e->sink(&e->task, text_slice(&e->page), e->context);

    arena_reset(e->task.arena);
    e->page = text_in(e->task.arena);
    return status;
}

static enum status add_rows(struct exporting *e, const struct links *links)
{
    static const struct caller admin = { .role = ROLE_ADMIN };

    for (size_t i = 0; i < links->count; i++)
        if (!links->items[i].deleted)
            link_csv_add(&e->task, &admin, &links->items[i], &e->page);
    return ST_OK;
}

static void add_line(struct exporting *e, const struct backup_line *line)
{
    backup_write(line, &e->page);
    e->lines += line->type != LINE_START;
}

static enum status add_link_lines(struct exporting *e, const struct links *links)
{
    struct origins origins;

    TRY(store_origins_of(&e->task, links, &origins));
    for (const struct link *link = links->items; link < links->items + links->count; link++) {
        const struct origin *origin = origins_find(origins, link->id);
        if (link_is_further_code(link))
            continue; /* Its link lists it. */
        add_line(e, &(struct backup_line){ .type = LINE_LINK,
                                           .link = *link,
                                           .origin = origin ? *origin : (struct origin){ 0 } });
    }
    return ST_OK;
}

static enum status write_links(struct exporting *e,
                               enum status (*add)(struct exporting *, const struct links *))
{
    for (int64_t after_id = 0;;) {
        struct links links;
        TRY(store_links_after(&e->task, ALL_FIELDS, after_id, LINKS_PER_PAGE, &links));
        if (links.count == 0)
            return flush(e);
        after_id = links.items[links.count - 1].id;
        TRY(add(e, &links));
        TRY(flush(e));
    }
}

/* A tombstone whose code has been taken again is not among them: what hung on it is left behind. */
static enum status read_links(struct exporting *e, const int64_t *ids, size_t count,
                              struct links *out)
{
    TRY(store_links_by_id(&e->task, FOR_SEARCH, ids, count, out));
    links_sort_by_id(*out);
    return ST_OK;
}

static enum status add_edits(struct exporting *e, struct history page, struct history_length *last)
{
    int64_t *ids = arena_new(e->task.arena, int64_t, page.count);
    struct links links;

    for (size_t i = 0; i < page.count; i++)
        ids[i] = page.items[i].link_id;
    TRY(read_links(e, ids, page.count, &links));
    for (size_t i = 0; i < page.count; i++) {
        const struct link *link = links_find_id(links, ids[i]);
        *last = (struct history_length){ ids[i], ids[i] == last->link_id ? last->entries + 1 : 1 };
        if (link && !link_is_further_code(link))
            add_line(e, &(struct backup_line){ .type = LINE_EDIT,
                                               .number = last->entries,
                                               .link = *link,
                                               .edit = page.items[i] });
    }
    return ST_OK;
}

static enum status write_edits(struct exporting *e)
{
    struct history_entry after = { 0 };
    struct history_length last = { 0 };

    for (;;) {
        struct history page;
        TRY(store_history_after(&e->task, &after, EDITS_PER_PAGE, &page));
        if (page.count == 0)
            return ST_OK;
        after = page.items[page.count - 1];
        TRY(add_edits(e, page, &last));
        TRY(flush(e));
    }
}

/* The old groups come first, and make a line of their own. */
static void add_day(struct exporting *e, const struct link *link, struct groups rest)
{
    struct backup_line line = { .type = LINE_DAY,
                                .link = *link,
                                .day_ms = rest.items->day * DAY_MS };

    while (rest.count > 0) {
        struct groups part = { rest.items, 0 };

        while (part.count < rest.count && rest.items[part.count].is_old)
            part.count++;
        line.counts = old_counts_of(part, e->task.arena);
        if (part.count == 0)
            part.count = MIN(rest.count, BACKUP_GROUPS_PER_LINE);
        line.groups = part.items->is_old ? (struct groups){ 0 } : part;
        add_line(e, &line);
        line.before += groups_sum(part);
        rest = (struct groups){ rest.items + part.count, rest.count - part.count };
    }
}

static enum status write_days(struct task *task, int64_t day, struct slice page, void *context)
{
    struct exporting *e = context;
    struct groups rest = { 0 };
    struct links links;
    size_t id_count = 0;

    if (!page_read(page, day, e->task.arena, &rest))
        return store_days_damaged(task, day);

    int64_t *ids = arena_new(e->task.arena, int64_t, rest.count);
    for (size_t i = 0; i < rest.count; i++)
        if (i == 0 || rest.items[i].link_id != ids[id_count - 1])
            ids[id_count++] = rest.items[i].link_id;
    TRY(read_links(e, ids, id_count, &links));
    while (rest.count > 0) {
        const struct groups own = groups_take_day(&rest);
        const struct link *link = links_find_id(links, own.items->link_id);

        if (link)
            add_day(e, link, own);
    }
    return flush(e);
}

static enum status write_line(const struct backup_line *line, void *context)
{
    add_line(context, line);
    return flush(context);
}

static enum status write_backup(struct task *task, void *context)
{
    struct exporting *e = context;

    add_line(e, &(struct backup_line){ .type = LINE_START, .number = BACKUP_VERSION });
    TRY(backup_accounts(task, write_line, e));
    TRY(write_links(e, add_link_lines));
    TRY(write_edits(e));
    TRY(store_days_scan(task, (struct day_range){ 0, LAST_DAY, 0, INT64_MAX }, write_days, e));
    TRY(backup_audit_log(task, write_line, e));
    TRY(backup_plans(task, write_line, e));
    TRY(backup_webhooks(task, write_line, e)); /* Last, so that they are not sent the restore. */
    add_line(e, &(struct backup_line){ .type = LINE_END, .number = e->lines });
    return flush(e);
}

static enum status write_csv(struct task *task, void *context)
{
    struct exporting *e = context;

    link_csv_start(&e->page);
    return write_links(e, add_rows);
}

enum status export_format_parse(struct slice name, struct error *error, enum export_format *out)
{
    if (name.len == 0 || slice_equal_nocase(name, SLICE("csv")))
        *out = EXPORT_CSV;
    else if (slice_equal_nocase(name, SLICE("jsonl")))
        *out = EXPORT_JSONL;
    else
        return error_in(error, "format", ST_INVALID, "must be csv or jsonl");
    return ST_OK;
}

enum status export_all(struct task *task, enum export_format format, export_sink *sink,
                       void *context)
{
    struct exporting e = { .task = task_with_scratch(task), .sink = sink, .context = context };

    /* A backup that lacks a few days is better than none, as from a read-only database. */
    if (format == EXPORT_JSONL && old_days_copy_all(task) != ST_OK)
        log_warning("backup_lacks_days", log_str("cause", task->error->detail));
    e.page = text_in(e.task.arena);
    return db_long_snapshot(task, format == EXPORT_CSV ? write_csv : write_backup, &e);
}
