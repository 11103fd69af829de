#include "health/schedule.h"

#include <sys/param.h>

#include "config/settings.h"
#include "health/check_rate.h"
#include "links/link_health.h"

/* Shares of check_interval: by default an hour, and six. */
enum { RETRIES_PER_INTERVAL = 24, BROKEN_CHECKS_PER_INTERVAL = 4 };

int64_t schedule_plan(const struct settings *settings)
{
    const struct networks networks = settings->outbound_networks;
    struct arena arena = { 0 };
    struct text plan = text_in(&arena);

    text_int(&plan, settings->check_links ? settings->check_interval : 0);
    text_str(&plan, settings->fetch_titles ? " titles" : "");
    for (size_t i = 0; i < networks.count; i++)
        text_printf(&plan, " %s/%d", address_format(networks.items[i].base).text,
                    (int)networks.items[i].prefix_bits);

    const int64_t digest = (int64_t)hash_digest(text_slice(&plan)).low;
    arena_free(&arena);
    return digest;
}

int64_t schedule_link_digest(const struct task *task, const struct link *link)
{
    const struct slice targets = link_health_targets(link, task->arena);

    if (targets.len == 0 || link_state(link, task->now.unix_ms) == LINK_EXPIRED)
        return 0;
    return (int64_t)((hash_digest(targets).low ^ (uint64_t)link->valid_from_ms << 1) | 1);
}

int64_t schedule_priority(int64_t visits)
{
    int64_t priority = PRIORITY_UNVISITED;

    for (; visits > 0 && priority > PRIORITY_BUSIEST; visits /= 2)
        priority--;
    return priority;
}

/* For a link that is new to the schedule, or to its plan. */
static int64_t first_due_ms(const struct task *task, const struct link *link,
                            const struct check_row *row)
{
    const struct settings *settings = task->settings;
    const bool wants_title = settings->fetch_titles && link->title.len == 0;

    if (!settings->check_links && !wants_title)
        return CHECK_NEVER;
    if (wants_title || row->checked_ms == 0 || row->remark.len > 0)
        return MAX(task->now.unix_ms, link->valid_from_ms);
    return row->checked_ms + settings->check_interval;
}

bool schedule_enrol(const struct task *task, const struct link *link, int64_t link_digest,
                    struct check_row *row)
{
    const struct check_row old = *row;
    const int64_t plan = schedule_plan(task->settings), priority = schedule_priority(link->visits);

    if (old.link_digest != link_digest) {
        const struct slice first = slice_until(link_health_targets(link, task->arena), "\n");

        *row = (struct check_row){ link->id,
                                   { check_rate_host_of(first, task->arena), priority },
                                   .link_digest = link_digest };
    }
    if (row->queue.priority >= PRIORITY_BUSIEST)
        row->queue.priority = priority;
    if (row->plan_digest == plan)
        return row->queue.priority != old.queue.priority;
    row->plan_digest = plan;
    row->due_ms = first_due_ms(task, link, row);
    return old.link_id != 0 || row->due_ms != CHECK_NEVER;
}

static int64_t wait_ms_after(const struct settings *settings, const struct check_row *row,
                             bool is_retried)
{
    if (is_retried)
        return settings->check_interval / RETRIES_PER_INTERVAL;
    return settings->check_interval / (row->strikes > 0 ? BROKEN_CHECKS_PER_INTERVAL : 1);
}

void schedule_after_check(const struct task *task, const struct link *link,
                          const struct target_result *result, struct check_row *row)
{
    const struct settings *settings = task->settings;
    const bool has_failed = result->verdict == HEALTH_FAILS;
    const bool is_postponed = result->verdict == HEALTH_POSTPONED;
    const int64_t strikes = result->is_excused ? STRIKES_PER_EXCUSED_FAILURE : STRIKES_PER_FAILURE;

    if (!is_postponed)
        row->strikes = has_failed ? MIN(row->strikes + strikes, STRIKES_TO_BREAK) : 0;

    const bool is_in_doubt = has_failed && row->strikes < STRIKES_TO_BREAK;
    const bool is_retried = is_in_doubt || is_postponed;
    const int64_t wait_ms = MAX(wait_ms_after(settings, row, is_retried), result->pause_ms);

    row->queue.priority =
        is_in_doubt && !result->is_excused ? PRIORITY_RETRY : schedule_priority(link->visits);
    row->due_ms = settings->check_links || is_retried
                      ? MAX(task->now.unix_ms + wait_ms, link->valid_from_ms)
                      : CHECK_NEVER;
    if (settings->check_links) {
        row->checked_ms = task->now.unix_ms;
        row->remark = result->remark;
    }
}
