#include "transfer/backup/restore.h"

#include <inttypes.h>
#include <string.h>

#include "config/settings.h"
#include "links/input.h"
#include "links/tags.h"
#include "transfer/import/pipeline.h"
#include "webhooks/webhooks.h"

struct restore {
    struct run *run;
    struct read_buffer *input;
    int64_t lines; /* Between the first and the last. */
    int64_t rejects;
    bool started, ended;
};

bool restore_recognises(struct slice start)
{
    struct slice line = read_buffer_first_line(slice_trim(start));
    struct slice mark = SLICE("\"" BACKUP_MARK "\"");

    return slice_starts(line, SLICE("{")) &&
           memmem(line.ptr, slice_head(line, 100).len, mark.ptr, mark.len);
}

static enum status cut_off(struct task *task, const char *consequence)
{
    return error_set(task->error, ST_INVALID,
                     "the backup is cut off: its last line is missing or damaged, and %s",
                     consequence);
}

static enum status check_tail(struct task *task, FILE *file, int64_t size_bytes)
{
    char tail[256];
    off_t position = ftello(file);
    off_t bytes = size_bytes < (off_t)sizeof tail ? size_bytes : (off_t)sizeof tail;
    struct backup_line last = { 0 };

    if (fseeko(file, -bytes, SEEK_END) != 0)
        return error_set(task->error, ST_INVALID, "cannot read the file");

    struct slice rest = slice_trim((struct slice){ tail, fread(tail, 1, sizeof tail, file) });
    if (fseeko(file, position, SEEK_SET) != 0)
        return error_set(task->error, ST_INVALID, "cannot read the file");
    while (read_buffer_first_line(rest).len < rest.len)
        rest = slice_skip(rest, read_buffer_first_line(rest).len);
    if (backup_read(task, rest, &last) != ST_OK || last.type != LINE_END)
        return cut_off(task, "nothing was restored");
    return ST_OK;
}

static enum status check_user(struct task *task, const struct user *user)
{
    struct error *error = task->error;

    for (struct slice rest = user->teams, team; slice_next_line(&rest, &team);)
        TRY(error_blame(error, "teams", owner_check(team, error)));
    TRY(error_blame(error, "name", owner_check(user->name, error)));
    return error_blame(error, "role", role_parse(user->role, error, &(enum role){ 0 }));
}

/* What the form of a line does not already ensure. Links are checked as entries. */
static enum status check_line(struct task *task, const struct backup_line *line)
{
    json_object *previous;
    enum role role;

    if (line->type == LINE_KEY && (line->key.id.len == 0 || line->key.digest.low == 0))
        return error_set(task->error, ST_INVALID, "a key needs an id and a digest");
    if (line->type == LINE_KEY)
        return error_blame(task->error, "role", role_parse(line->key.role, task->error, &role));
    if (line->type == LINE_USER)
        return check_user(task, &line->user);
    if (line->type == LINE_WEBHOOK)
        return webhooks_check(task, &line->webhook);
    if (line->type == LINE_AUDIT && line->audit.details.len > 0)
        return error_blame(task->error, "details",
                           json_parse(line->audit.details, 1, task->arena, task->error, &previous));
    if (line->type == LINE_EDIT && line->edit.previous.len > 0)
        return error_blame(
            task->error, "previous",
            json_parse(line->edit.previous, RULES_JSON_ITEMS, task->arena, task->error, &previous));
    if ((line->type == LINE_DAY || line->type == LINE_USAGE) &&
        (line->day_ms < 0 || line->day_ms / DAY_MS > LAST_DAY))
        return error_set(task->error, ST_INVALID, "day: must not lie before 1970, or after 9999");
    return restore_check_plans(task, line);
}

/* Leaves the read buffer at the start of the line. ST_NOT_FOUND at the end of the file. */
static enum status peek_line(struct task *task, struct read_buffer *input, struct restoring *out)
{
    struct slice text;

    for (;;) {
        TRY(read_buffer_peek(input, task->error, &text));
        if (text.len == 0)
            return ST_NOT_FOUND;
        text = read_buffer_first_line(slice_head(text, ROW_MAX_BYTES));
        if (slice_trim(text).len > 0)
            break;
        read_buffer_skip(input, text.len);
    }
    *out = (struct restoring){ .line_number = input->line,
                               .text = arena_copy(task->arena, slice_trim(text)) };
    if (backup_read(task, text, &out->line) != ST_OK || check_line(task, &out->line) != ST_OK)
        out->fault = arena_copy(task->arena, slice_of(task->error->detail));
    return ST_OK;
}

/* Takes the lines that follow, for as long as they are of one type. */
static enum status read_lines(struct task *task, void *context, struct pipeline_batch *out)
{
    const struct restore *r = context;
    const struct import_batch most = pace_batch(&r->run->pace, task->now.ns);
    struct read_buffer *input = r->input;
    struct restoring *batch = arena_take(task->arena, most.rows * sizeof *batch);

    *out = (struct pipeline_batch){ batch, 0, input->offset };
    for (size_t bytes = 0; out->count < most.rows && bytes < most.bytes; out->count++) {
        struct restoring *next = &batch[out->count];
        TRY(peek_line(task, input, next));
        if (next->line.type != batch->line.type)
            break;
        TRY(read_buffer_skip_line(input, task->error));
        out->done = input->offset;
        bytes += next->text.len;
    }
    return ST_OK;
}

static void write_line(struct restore *r, const struct backup_line *line)
{
    struct text text = text_in(r->run->task.arena);

    backup_write(line, &text);
    r->run->report->on_rejects(r->run->report, text_slice(&text));
}

/* Rejected lines make a backup of their own. */
static void write_reject(struct restore *r, const struct restoring *item)
{
    if (r->rejects++ == 0)
        write_line(r, &(struct backup_line){ .type = LINE_START, .number = BACKUP_VERSION });
    r->run->report->on_rejects(r->run->report, item->text);
    r->run->report->on_rejects(r->run->report, SLICE("\n"));
}

static enum status read_entry(struct run *run, const struct restoring *item, struct entry *entry)
{
    struct task *task = &run->task;
    const struct link *link = &item->line.link;

    *entry = (struct entry){ .row.line = item->line_number,
                             .link = *link,
                             .host = link->key.domain,
                             .is_moved = !domains_named(&task->settings->served, link->key.domain),
                             .is_exact = true,
                             .given = UINT64_MAX,
                             .origin = item->line.origin };
    entry->link.disabled |= link->banned;
    if (link->updated_ms == 0)
        entry->link.updated_ms = link->created_ms;
    if (item->fault.len > 0)
        return error_set(task->error, ST_INVALID, "%s", item->fault.ptr);
    if (link->redirect_status != 0 && !settings_is_redirect(link->redirect_status))
        return error_set(task->error, ST_INVALID, "redirectStatus: must be 301, 302, 307 or 308");
    if (link->health.len > 0 && !slice_is(link->health, HEALTH_OK) && !link_is_broken(link))
        return error_set(task->error, ST_INVALID, "health: must be ok or broken");
    TRY(entry_check_code(task, link->key.code));
    entry->link.tags = SLICE("");
    for (struct slice rest = link->tags, tag; slice_next_line(&rest, &tag);)
        TRY(error_blame(task->error, "tags", tags_add(task, tag, &entry->link)));
    TRY(error_blame(task->error, "access",
                    link_parse_access(link->access, task->error, &entry->link.access)));
    TRY(error_blame(task->error, "rules", entry_read_rules(task, link->rules, entry)));
    TRY(error_blame(task->error, "furtherCodes",
                    entry_read_further_codes(task, link->further_codes, entry)));
    if (link->deleted && link->target.len == 0)
        return ST_OK; /* It was a further code. */
    return error_blame(task->error, "url", entry_read_target(task, link->target, entry));
}

static enum status restore_links(struct restore *r, const struct restoring *batch, size_t count)
{
    struct entry *entries = arena_new(r->run->task.arena, struct entry, count);
    size_t skipped;

    for (size_t i = 0; i < count; i++)
        if (read_entry(r->run, &batch[i], &entries[i]) != ST_OK)
            entry_reject(&r->run->task, &entries[i]);
    TRY(run_skip_entries(r->run, entries, count, &skipped));
    TRY(run_settle(r->run, entries + skipped, count - skipped));
    for (size_t i = skipped; i < count; i++)
        if (entries[i].outcome == OUTCOME_REJECTED)
            write_reject(r, &batch[i]);
    return ST_OK;
}

/* In a dry run links are not stored, so what hangs on them can only be read. */
static enum status write_parts(struct run *run, enum line_type type, struct restorings *lines)
{
    static change_work_fn *const restorers[LINE_TYPES] = {
        [LINE_KEY] = restore_keys,
        [LINE_USER] = restore_users,
        [LINE_EDIT] = restore_edits,
        [LINE_DAY] = restore_days,
        [LINE_AUDIT] = restore_audit_log,
        [LINE_PLAN] = restore_plans,
        [LINE_ASSIGNMENT] = restore_assignments,
        [LINE_LEVEL] = restore_levels,
        [LINE_USAGE] = restore_usage,
        [LINE_WEBHOOK] = restore_webhooks,
    };
    const bool is_account = type == LINE_KEY || type == LINE_USER;

    if (lines->count == 0 || run->options->verify)
        return ST_OK;
    if ((is_account || type == LINE_AUDIT || type == LINE_WEBHOOK) &&
        !caller_manages_accounts(run->options->caller))
        return error_set(run->task.error, ST_FORBIDDEN,
                         "a key that expires cannot restore keys, people or webhooks");
    if (run->options->dry_run)
        return is_account ? restorers[type](&run->task, NULL, lines) : ST_OK;
    return pace_run_change(&run->task, &run->pace, restorers[type], lines);
}

static enum status restore_parts(struct restore *r, struct restoring *batch, size_t count)
{
    struct report *report = r->run->report;
    struct restorings lines = { arena_new(r->run->task.arena, struct restoring *, count), 0 };
    const size_t skipped = run_skip(r->run, count);

    for (size_t i = skipped; i < count; i++)
        if (batch[i].fault.len == 0)
            lines.items[lines.count++] = &batch[i];
    TRY(write_parts(r->run, batch->line.type, &lines));
    report->settled += (int64_t)(count - skipped);
    for (const struct restoring *item = batch + skipped; item < batch + count; item++) {
        struct slice problem = item->fault.len > 0 ? item->fault : item->conflict;
        if (problem.len == 0) {
            report->figures[item->line.type == LINE_USER ? FIGURE_USERS : FIGURE_KEYS] +=
                item->is_new;
            continue;
        }
        report->figures[FIGURE_REJECTED]++;
        report->on_finding(report, FINDING_REJECTED, item->line_number, problem.ptr);
        write_reject(r, item);
    }
    return ST_OK;
}

static enum status misplaced(struct restore *r, const struct restoring *item, const char *cause)
{
    return error_set(r->run->task.error, ST_INVALID, "line %" PRId64 ": %s", item->line_number,
                     item->fault.len > 0 ? item->fault.ptr : cause);
}

static enum status settle_lines(void *context, struct pipeline_batch loaded)
{
    struct restore *r = context;
    struct restoring *batch = loaded.items;
    const size_t count = loaded.count;
    const struct backup_line *first = &batch->line;
    bool is_frame = first->type == LINE_START || first->type == LINE_END;

    if (r->ended || r->started == (first->type == LINE_START) || (is_frame && count > 1))
        return misplaced(r, batch, "a backup has one first line and one last");
    if (first->type == LINE_START && (first->number < 1 || first->number > BACKUP_VERSION))
        return misplaced(r, batch, "this backup needs a newer Runnel");
    if (first->type == LINE_END && first->number != r->lines)
        return error_set(r->run->task.error, ST_INVALID,
                         "the backup should hold %" PRId64 " lines, and holds %" PRId64,
                         first->number, r->lines);
    r->started = true;
    r->ended = first->type == LINE_END;
    if (is_frame)
        return ST_OK;
    r->lines += (int64_t)count;
    TRY(first->type == LINE_LINK ? restore_links(r, batch, count) : restore_parts(r, batch, count));
    r->run->report->figures[FIGURE_ROWS] = r->run->report->settled;
    return ST_OK;
}

enum status restore(struct run *run, struct read_buffer *input)
{
    const struct import_options *options = run->options;
    struct restore r = { run, input, .rejects = run->report->figures[FIGURE_REJECTED] };

    if (options->sync || options->owner.len > 0 || options->domain.len > 0)
        return error_set(run->task.error, ST_INVALID,
                         "a backup is restored as it is: leave out sync, owner and domain");
    TRY(check_tail(&run->task, input->file, input->size_bytes));
    run->report->format = "Runnel backup";
    run->report->rejects_type = "jsonl";

    enum status status =
        pipeline_run(run, &(struct pipeline){ read_lines, settle_lines, &r, input->size_bytes });
    if (r.rejects > 0)
        write_line(&r, &(struct backup_line){ .type = LINE_END, .number = r.rejects });
    TRY(status);
    return r.ended ? ST_OK : cut_off(&run->task, "only a part was restored");
}
