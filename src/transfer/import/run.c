#include "transfer/import/run.h"

#include <inttypes.h>
#include <sodium.h>
#include <sys/param.h>

#include "config/settings.h"
#include "links/short_url.h"
#include "transfer/formats/cell.h"
#include "transfer/import/checklist.h"
#include "transfer/import/merge.h"

/* Leaves room for the notes that come last. */
enum { DOMAIN_NOTES_MAX = 16 };

enum status run_begin(struct task *task, const struct import_options *options,
                      struct report *report, struct run **out)
{
    struct run *run = arena_new(task->arena, struct run, 1);

    TRY(import_options_check(task, options));
    *run = (struct run){ .task = task_with_scratch(task), .options = options, .report = report };
    run->pace.small_until_ns = options->may_take_large_batches ? 0 : INT64_MAX;
    run->memory.first_import_ms = options->began_ms ?: task->now.unix_ms;
    run->memory.stored = report->figures[FIGURE_CREATED] + report->figures[FIGURE_UPDATED];
    run->to_skip = (size_t)report->settled;
    randombytes_buf(&run->key, sizeof run->key);
    *out = run;
    return duplicate_index_open(task, &run->duplicates);
}

void run_next_batch(struct run *run)
{
    arena_reset(run->task.arena);
    run->task.now = clock_now();
}

struct hash run_hash(struct run *run, struct link_key key)
{
    struct hash of_domain = hash_128(&run->key, key.domain);

    return hash_128(&of_domain, key.code);
}

struct hash run_hash_request(struct run *run, int64_t request_key)
{
    return hash_128(&run->key, BYTES_OF(request_key));
}

static void report_collision(struct run *run, struct entry *entry, int64_t other_line)
{
    struct task *task = &run->task;
    struct slice short_url = short_url_of(task, entry->link.key);
    struct slice warning =
        text_format(task->arena, "line %" PRId64 " wants %.*s too, for another target",
                    entry->row.line, SLICE_ARG(short_url));
    struct slice remedy =
        entry->is_moved
            ? text_format(task->arena, ": add %.*s to the setting domains", SLICE_ARG(entry->host))
            : SLICE("");

    run->report->on_finding(run->report, FINDING_WARNING, other_line, warning.ptr);
    entry_conclude(task, entry, OUTCOME_REJECTED,
                   ENTRY_COLLIDES " line %" PRId64 ", which has %.*s for another target%.*s",
                   other_line, SLICE_ARG(short_url), SLICE_ARG(remedy));
}

static struct first_use use_of(const struct entry *entry)
{
    return (struct first_use){ entry->row.line, merge_digest(entry->link.target) };
}

/* Notes that the entry uses its code. ST_CONFLICT: *first has done so before. */
static enum status note_use(struct run *run, const struct entry *entry, struct first_use *first)
{
    const struct link *link = &entry->link;
    struct hash key = link->key.code.len > 0 ? run_hash(run, link->key)
                                             : run_hash_request(run, link->request_key);
    enum status status = duplicate_index_find(&run->task, run->duplicates, key, first);

    if (status == ST_NOT_FOUND)
        return duplicate_index_add(&run->task, run->duplicates, key, use_of(entry));
    return status == ST_OK ? ST_CONFLICT : status;
}

size_t run_skip(struct run *run, size_t count)
{
    const size_t skipped = MIN(count, run->to_skip);

    run->to_skip -= skipped;
    return skipped;
}

enum status run_skip_entries(struct run *run, const struct entry *entries, size_t count,
                             size_t *skipped)
{
    struct first_use first;

    *skipped = run_skip(run, count);
    for (const struct entry *entry = entries; entry < entries + *skipped; entry++)
        if (entry->outcome == OUTCOME_OPEN && note_use(run, entry, &first) == ST_UNAVAILABLE)
            return ST_UNAVAILABLE;
    return ST_OK;
}

/* The first row to use a code has it, so that a second cannot pass for an edit of it. */
static enum status claim(struct run *run, struct entry *entry)
{
    struct first_use first;
    const enum status status = note_use(run, entry, &first);

    if (status != ST_CONFLICT)
        return status;

    const struct first_use mine = use_of(entry);
    if (first.target_digest != mine.target_digest)
        report_collision(run, entry, first.line);
    else if (first.line == mine.line)
        entry->outcome = OUTCOME_UNCHANGED;
    else
        entry_conclude(&run->task, entry, OUTCOME_UNCHANGED,
                       "the same link as on line %" PRId64 ", and so left out", first.line);
    return ST_OK;
}

static void note_domain(struct run *run, const struct entry *entry)
{
    const struct domains *served = &run->task.settings->served;

    if (run->report->note_count >= DOMAIN_NOTES_MAX)
        report_note(run->report, "further domains are not configured either");
    else if (entry->is_exact)
        report_note(run->report, "%.*s is not configured, so its links are kept but not served",
                    SLICE_ARG(entry->link.key.domain));
    else
        report_note(run->report, "%.*s is not configured, so its links go to %.*s",
                    SLICE_ARG(entry->host), SLICE_ARG(served->first->host));
}

/* In every run, since the link goes on differing from the source's. */
static void report_losses(struct run *run, const struct entry *entry)
{
    struct task *task = &run->task;

    for (struct slice rest = entry->row.warning, line; slice_next_line(&rest, &line);)
        run->report->on_finding(
            run->report, FINDING_WARNING, entry->row.line,
            cell_flatten(text_format(task->arena, "%.*s: %.*s",
                                     SLICE_BRIEF(short_url_of(task, entry->link.key)),
                                     SLICE_ARG(line)),
                         task->arena)
                .ptr);
}

static void report_entry(struct run *run, const struct entry *entry)
{
    static const struct {
        enum figure figure;
        enum finding finding;
    } reported_as[] = {
        [OUTCOME_CREATED] = { FIGURE_CREATED, FINDING_WARNING },
        [OUTCOME_UPDATED] = { FIGURE_UPDATED, FINDING_WARNING },
        [OUTCOME_UNCHANGED] = { FIGURE_UNCHANGED, FINDING_WARNING },
        [OUTCOME_REJECTED] = { FIGURE_REJECTED, FINDING_REJECTED },
        [OUTCOME_VERIFIED] = { FIGURE_VERIFIED, FINDING_WARNING },
        [OUTCOME_DIFFERENT] = { FIGURE_DIFFERENT, FINDING_DIFFERENT },
    };
    struct report *report = run->report;

    report->figures[reported_as[entry->outcome].figure]++;
    report->figures[FIGURE_VISITS] += entry->added_visits;
    report->behind += entry->is_behind;
    if (entry->is_uncounted)
        report_note(report, "clicks that may be Runnel's own counts were not added: a sync takes "
                            "them only from the program that a link came from");
    if (entry->was_garbled)
        report_note(report, "text that had been stored over a latin1 connection was mended, as "
                            "from CafÃ© to Café");
    if (entry->outcome == OUTCOME_CREATED) {
        report->figures[FIGURE_GENERATED] += entry->link.key.code.len == 0;
        if (entry->warning.len > 0)
            report->on_finding(report, FINDING_WARNING, entry->row.line, entry->warning.ptr);
    }
    if (entry->outcome != OUTCOME_REJECTED)
        report_losses(run, entry);
    if (entry->message.len > 0)
        report->on_finding(report, reported_as[entry->outcome].finding, entry->row.line,
                           entry->message.ptr);
}

/* An interrupted run may have stored the link after its last report. */
static void credit_earlier_run(const struct run *run, struct entry *entry)
{
    const int64_t first_id = run->options->first_own_id;

    if (first_id > 0 && entry->stored_id >= first_id && entry->outcome == OUTCOME_UNCHANGED) {
        entry->outcome = OUTCOME_CREATED;
        entry->added_visits = entry->link.visits;
    }
}

/* What the old service itself answers takes the place of what its data says. */
static enum status list_or_report(struct run *run, const struct entry *entry)
{
    struct checklist *checklist = run->options->checklist;

    if (checklist && (entry->outcome == OUTCOME_VERIFIED || entry->outcome == OUTCOME_DIFFERENT)) {
        const enum status status = checklist_add(&run->task, checklist, entry);
        if (status != ST_CONFLICT)
            return status;
    }
    report_entry(run, entry);
    return ST_OK;
}

enum status run_settle(struct run *run, struct entry *entries, size_t count)
{
    struct slice noted = { 0 };

    for (size_t i = 0; i < count; i++)
        if (entries[i].outcome == OUTCOME_OPEN)
            TRY(claim(run, &entries[i]));
    TRY(batch_writer_write(&run->task, run->options, &run->pace, &run->memory, entries, count));
    run->report->settled += (int64_t)count;
    for (struct entry *entry = entries; entry < entries + count; entry++) {
        credit_earlier_run(run, entry);
        TRY(list_or_report(run, entry));
        if (entry->is_moved && !slice_equal(entry->host, noted)) {
            note_domain(run, entry);
            noted = entry->host;
        }
    }
    return ST_OK;
}
