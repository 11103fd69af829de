#include "health/record.h"

#include "base/metrics.h"
#include "config/settings.h"
#include "health/schedule.h"
#include "links/change.h"
#include "links/link_health.h"

struct recording {
    struct check *const *checks;
    size_t count;
    struct tally {
        int64_t checks, failures, broken, recovered, titles;
    } tally;
};

static struct link *copy_of(struct task *task, const struct link *link)
{
    struct link *copy = arena_new(task->arena, struct link, 1);

    *copy = *link;
    return copy;
}

static void judge(const struct task *task, const struct check *check, const struct check_row *row,
                  struct link *link)
{
    const struct target_result *result = &check->result;

    if (result->verdict == HEALTH_SKIPPED || result->verdict == HEALTH_WORKS)
        link_health_forget(link);
    if (result->verdict == HEALTH_WORKS) {
        link->health = SLICE(HEALTH_OK);
        link->broken_since_ms = 0;
    }
    if (result->verdict == HEALTH_FAILS &&
        (row->strikes == STRIKES_TO_BREAK || link_is_broken(link))) {
        link->health = SLICE(HEALTH_BROKEN);
        link->broken_since_ms = link->broken_since_ms ?: task->now.unix_ms;
        link->broken_url = check->target;
        link->broken_status = result->status;
        link->broken_reason = result->remark;
    }
}

/* The reason's wording varies from one check to the next, and is not worth a change by itself. */
static bool is_news(const struct link *before, const struct link *after)
{
    return !slice_equal(before->health, after->health) ||
           !slice_equal(before->broken_url, after->broken_url) ||
           before->broken_status != after->broken_status;
}

static enum status store_health(struct task *task, struct change *change, const struct link *before,
                                struct link *after)
{
    TRY(change_health(task, change, before, after));
    return store_check_change_add(task, before, after);
}

/* *link becomes the link as it is stored. */
static enum status record_health(struct task *task, struct change *change,
                                 const struct check *check, const struct check_row *row,
                                 const struct link **link, struct tally *tally)
{
    const struct link *before = *link;
    struct link *after = copy_of(task, before);

    judge(task, check, row, after);
    tally->checks++;
    tally->failures += check->result.verdict == HEALTH_FAILS;
    if (!is_news(before, after))
        return ST_OK;
    tally->broken += link_has_broken(before, after);
    tally->recovered += link_has_recovered(before, after);
    after->checked_ms = row->checked_ms; /* For the event. */
    after->check_remark = row->remark;
    *link = after;
    return store_health(task, change, before, after);
}

static enum status record_title(struct task *task, struct change *change, struct slice title,
                                const struct link *before, struct tally *tally)
{
    const struct caller runnel = { ROLE_ADMIN, .name = SLICE("runnel") };
    struct link *after = copy_of(task, before);

    TRY(check_wants_title(task, before, &after->has_fetched_title));
    if (!after->has_fetched_title)
        return ST_OK;
    after->title = title;
    tally->titles++;
    TRY(change_update(task, change, &runnel, "edit", before, after));
    return store_check_change_add(task, before, after);
}

/* For a link that is gone or has no target to visit any more, as when it has expired. */
static enum status drop_link(struct task *task, struct change *change, int64_t id,
                             const struct link *before)
{
    TRY(store_check_remove(task, id));
    if (!before || before->health.len == 0)
        return ST_OK;

    struct link *after = copy_of(task, before);
    link_health_forget(after);
    return store_health(task, change, before, after);
}

/* Leaves in *row what is to be stored; its link_id is 0 if that is nothing. */
static enum status record_check(struct task *task, struct change *change, const struct check *check,
                                const struct link *link, struct check_row *row, struct tally *tally)
{
    const int64_t digest = link ? schedule_link_digest(task, link) : 0;

    *row = check->row;
    if (digest == 0) {
        row->link_id = 0;
        return drop_link(task, change, check->row.link_id, link);
    }
    if (digest != row->link_digest) {
        schedule_enrol(task, link, digest, row);
        row->queue.priority = PRIORITY_RETRY;
        return ST_OK;
    }
    schedule_after_check(task, link, &check->result, row);
    if (task->settings->check_links)
        TRY(record_health(task, change, check, row, &link, tally));
    return check->title.len > 0 ? record_title(task, change, check->title, link, tally) : ST_OK;
}

static enum status record_all(struct task *task, struct change *change, void *context)
{
    struct recording *r = context;
    int64_t ids[RECORD_CHECKS_MAX];
    struct check_rows rows = { arena_new(task->arena, struct check_row, r->count), 0 };
    struct links links;

    r->tally = (struct tally){ 0 };
    for (size_t i = 0; i < r->count; i++)
        ids[i] = r->checks[i]->row.link_id;
    TRY(store_links_by_id(task, ALL_FIELDS, ids, r->count, &links));
    links_sort_by_id(links);
    for (size_t i = 0; i < r->count; i++) {
        struct check_row *row = &rows.items[rows.count];

        TRY(record_check(task, change, r->checks[i], links_find_id(links, ids[i]), row, &r->tally));
        rows.count += row->link_id != 0;
    }
    TRY(store_checks_put(task, rows));

    /* Each of these queues has had its turn, and goes behind those that are waiting. */
    for (size_t i = 0; i < r->count; i++)
        TRY(store_check_queue_defer(task, r->checks[i]->row.queue, task->now.unix_ms));
    return ST_OK;
}

enum status record_checks(struct task *task, struct check *const *checks, size_t count)
{
    struct recording recording = { checks, .count = count };

    INSIST(count <= RECORD_CHECKS_MAX);
    TRY(change_run(task, record_all, &recording));
    metrics_add(task, METRIC_CHECKS, recording.tally.checks);
    metrics_add(task, METRIC_CHECKS_FAILED, recording.tally.failures);
    metrics_add(task, METRIC_BROKEN, recording.tally.broken);
    metrics_add(task, METRIC_RECOVERED, recording.tally.recovered);
    metrics_add(task, METRIC_TITLES, recording.tally.titles);
    return ST_OK;
}
