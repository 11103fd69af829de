#include "jobs/erase.h"

#include <inttypes.h>

#include "links/change.h"
#include "links/short_url.h"
#include "links/version.h"
#include "reports/summariser.h"
#include "search/indexer.h"
#include "store/checks.h"
#include "store/events.h"
#include "store/history.h"
#include "store/origins.h"
#include "visits/clear.h"

#define INDEX_WAIT_NS (50 * NS_PER_MS)

/* After each pass but the last. Totals are written within seconds, but details can wait longer. */
static const int64_t pauses_ms[] = { 10 * MS_PER_S, 10 * MINUTE_MS };

/* The input has a list for each of these, and each item takes a step. */
struct part {
    const char *name;
    enum status (*remove)(struct task *task, json_object *item);
    bool is_repeated;
};

static enum status remove_from_index(struct task *task, json_object *change)
{
    return indexer_rebuild_at(task, json_object_get_int64(change));
}

static enum status remove_by_id(struct task *task, json_object *item)
{
    const int64_t id = json_object_get_int64(item);

    TRY(store_origin_remove(task, id));
    TRY(store_check_remove(task, id));
    TRY(store_check_changes_remove(task, id));
    TRY(visits_forget(task, id));
    return summariser_rebuild_at(task, id);
}

/* A bulk edit's failures may quote the target. */
static enum status remove_jobs(struct task *task, json_object *short_url)
{
    return store_jobs_remove_mentioning(task, json_write(short_url));
}

static const struct part parts[] = {
    { "changes", remove_from_index, false },
    { "ids", remove_by_id, true },
    { "shortUrls", remove_jobs, true },
};

/* False after the last item of that pass. */
static bool find_item(json_object *input, int64_t pass, size_t index, const struct part **part,
                      json_object **item)
{
    for (*part = parts; *part < parts + COUNT_OF(parts); (*part)++) {
        json_object *list = json_object_object_get(input, (*part)->name);
        const size_t count = pass == 0 || (*part)->is_repeated ? json_object_array_length(list) : 0;

        if (index < count) {
            *item = json_object_array_get_idx(list, index);
            return true;
        }
        index -= count;
    }
    return false;
}

static enum status step(struct task *task, struct job *job)
{
    const int64_t pass = json_object_get_int64(json_object_object_get(job->progress, "passes"));
    const struct part *part;
    json_object *item;
    int64_t index;

    if (!slice_to_int(job->bookmark, &index))
        index = 0;
    if (!find_item(job->input, pass, (size_t)index, &part, &item)) {
        json_add_int(job->progress, "passes", pass + 1);
        job->bookmark = SLICE("");
        job->is_done = (size_t)pass >= COUNT_OF(pauses_ms);
        job->pause_ms = job->is_done ? 0 : pauses_ms[pass];
        return ST_OK;
    }

    const enum status status = part->remove(task, item);
    if (status == ST_CONFLICT) { /* Another process is at work on the index. */
        clock_sleep(INDEX_WAIT_NS);
        return ST_OK;
    }
    job->bookmark = text_format(task->arena, "%" PRId64, index + 1);
    return status;
}

const struct job_kind erase_job = { "erase", .step = step };

struct erasing {
    const struct caller *caller;
    struct deletion deletion;
    struct link before, after;
    struct job_row *job;
};

static void add_numbers(json_object *list, struct history_numbers numbers)
{
    for (size_t i = 0; i < numbers.count; i++)
        json_add_int(list, NULL, numbers.items[i]);
}

/* Only the history knows where the link has been. */
static enum status list_traces(struct task *task, const struct link *row, json_object *input)
{
    struct history_numbers ids, changes;

    TRY(store_history_ids(task, row, &ids));
    TRY(store_history_indexed_changes(task, row, &changes));
    add_numbers(json_object_object_get(input, "ids"), ids);
    add_numbers(json_object_object_get(input, "changes"), changes);
    return ST_OK;
}

static enum status has_history(struct task *task, const struct link *row, bool *out)
{
    struct history history;

    TRY(store_history_of(task, row->id, INT64_MAX, 1, &history));
    *out = history.count > 0;
    return ST_OK;
}

/* Its row has inherited the history of any deleted link that had the code before. */
static enum status erase_further_code(struct task *task, const struct link *link,
                                      struct link_key key, json_object *input)
{
    struct link row;
    bool has_inherited;
    const enum status status = store_link_get(task, key, &row);

    if (status != ST_OK)
        return status == ST_NOT_FOUND ? ST_OK : status;
    if (row.target.len > 0 ||
        (row.main_code.len > 0 && !slice_equal(row.main_code, link->key.code)))
        return ST_OK; /* Another link has taken it since this one was deleted. */
    TRY(has_history(task, &row, &has_inherited));
    if (!has_inherited)
        return ST_OK;
    TRY(list_traces(task, &row, input));
    return store_history_remove(task, row.id);
}

/* The tombstone of a further code does not name its link, so nothing would be erased. */
static enum status expect_link(struct task *task, const struct link *row)
{
    bool is_link = row->target.len > 0;

    if (!is_link)
        TRY(has_history(task, row, &is_link));
    return is_link ? ST_OK
                   : error_set(task->error, ST_CONFLICT,
                               "this was a further code: erase its link by that link's own code");
}

/* At once, since the feed and the webhooks would go on giving them out. */
static enum status erase_events(struct task *task, json_object *ids)
{
    for (size_t i = 0; i < json_object_array_length(ids); i++)
        TRY(store_events_erase(task, json_object_get_int64(json_object_array_get_idx(ids, i))));
    return ST_OK;
}

static enum status begin_erasing(struct task *task, struct change *change, void *context)
{
    struct erasing *e = context;
    json_object *input = json_root_object(task->arena), *progress = json_root_object(task->arena);

    TRY(edit_find(task, e->caller, e->deletion.key, &e->before));
    TRY(expect_link(task, &e->before));
    TRY(version_expect(task, &e->before, e->deletion.versions));
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        json_add_array(input, parts[i].name);

    json_object *short_urls = json_object_object_get(input, "shortUrls");
    struct link_key key = e->before.key;

    json_add_text(short_urls, NULL, short_url_of(task, key));
    TRY(list_traces(task, &e->before, input));
    for (struct slice rest = e->before.further_codes; slice_next_line(&rest, &key.code);) {
        json_add_text(short_urls, NULL, short_url_of(task, key));
        TRY(erase_further_code(task, &e->before, key, input));
    }
    TRY(change_erase(task, change, e->caller, &e->before, e->deletion.frees_code, &e->after));
    TRY(erase_events(task, json_object_object_get(input, "ids")));
    json_add_int(progress, "passes", 0);
    return job_create(task, &erase_job, e->caller, input, progress, e->job);
}

enum status erase_link(struct task *task, const struct caller *caller, struct deletion deletion,
                       int64_t until_ns, struct job_row *job)
{
    if (caller->role != ROLE_ADMIN)
        return error_in(task->error, "erase", ST_FORBIDDEN, "only an admin may erase a link");
    TRY(change_run(task, begin_erasing, &(struct erasing){ caller, deletion, .job = job }));
    return runner_run(task, until_ns, job);
}
