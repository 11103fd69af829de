#include "health/check.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/metrics.h"
#include "health/check_rate.h"
#include "health/schedule.h"
#include "health/title.h"
#include "links/link_health.h"
#include "links/target.h"
#include "store/history.h"
#include "visitor/classify.h"

/* If its host has asked for a longer pause, a check gives up its place, and is tried again. */
#define HOST_WAIT_MAX_NS (10 * NS_PER_S)
#define DATABASE_RETRY_NS NS_PER_S

struct check *check_new(const struct check_row *row)
{
    struct check *check = heap_zeroed(sizeof *check);

    check->row = *row;
    check->row.remark = arena_copy(&check->arena, row->remark);
    check->host = row->queue.host;
    return check;
}

void check_free(struct check *check)
{
    arena_free(&check->arena);
    free(check);
}

enum status check_wants_title(struct task *task, const struct link *link, bool *out)
{
    struct slice title_edit = { 0 };

    *out = task->settings->fetch_titles && link->title.len == 0;
    if (*out)
        TRY(store_history_next_with(task, link->id, link->id + 1, "title", &title_edit));
    *out = *out && title_edit.len == 0;
    return ST_OK;
}

static void aim(struct task *task, struct check *check, struct slice url)
{
    check->url = url;
    check->host = check_rate_host_of(url, task->arena);
    check->state = CHECK_READY;
}

static void next_target(struct task *task, struct check *check)
{
    check->redirects = 0;
    if (slice_next_line(&check->further_targets, &check->target))
        aim(task, check, check->target);
    else
        check->state = CHECK_ENDED;
}

/* A link works if one target does and none fails. It keeps the first remark. */
static void end_target(struct task *task, struct check *check, struct target_result result)
{
    result.remark = arena_copy(&check->arena, result.remark);
    check->wants_title = false;
    if (result.verdict == HEALTH_FAILS || result.verdict == HEALTH_POSTPONED) {
        check->result = result;
        check->state = CHECK_ENDED;
        return;
    }
    if (result.verdict == HEALTH_WORKS)
        check->result.verdict = HEALTH_WORKS;
    if (check->result.remark.len == 0)
        check->result.remark = result.remark;
    next_target(task, check);
}

static void end_target_as(struct task *task, struct check *check, enum health_verdict verdict,
                          const char *remark)
{
    end_target(task, check, (struct target_result){ verdict, .remark = slice_of(remark) });
}

static enum status begin(struct task *task, struct check *check, const struct link *link)
{
    const struct slice targets = link_health_targets(link, task->arena);

    TRY(check_wants_title(task, link, &check->wants_title));
    check->wants_title &= slice_equal(slice_until(targets, "\n"), link->target);
    check->has_begun = true;
    if (task->settings->check_links || check->wants_title)
        check->further_targets =
            arena_copy(&check->arena, task->settings->check_links ? targets : link->target);
    next_target(task, check);
    return ST_OK;
}

/* Ends the check unless the link is active, and still has the targets that it was scheduled for. */
static enum status read_link(struct task *task, struct check *check)
{
    struct links links;

    TRY(store_links_by_id(task, FOR_CHECKS, &check->row.link_id, 1, &links));
    if (links.count == 0 || schedule_link_digest(task, links.items) != check->row.link_digest ||
        link_state(links.items, task->now.unix_ms) != LINK_ACTIVE) {
        end_target_as(task, check, HEALTH_POSTPONED, "");
        return ST_OK;
    }
    return check->has_begun ? ST_OK : begin(task, check, links.items);
}

/* NULL if nothing speaks against asking for that URL. */
static const char *objection_to(struct task *task, struct slice text)
{
    struct url url;

    if (url_parse(text, task->arena, task->error, &url) != ST_OK)
        return "is not a valid URL";
    if (target_is_own(task->settings, &url, task->arena))
        return "leads to one of this service's own short links";
    return settings_block_target(task->settings, url.text) ? "leads to a blocked host" : NULL;
}

/* A GET, since many servers answer HEAD wrongly. Without a title to find, no body is read. */
static void ask(struct task *task, struct check *check, struct outbound_pool *pool)
{
    struct slice agent = SLICE("User-Agent: " CHECKER_USER_AGENT);
    const struct outbound_request request = {
        .url = check->url,
        .headers = { &agent, 1 },
        .guard = &(struct outbound_guard){ task->settings->outbound_networks, "outbound_networks" },
        .deadline_ns = clock_ns() + task->settings->check_timeout * NS_PER_MS,
        .reply_max_bytes = check->wants_title ? TITLE_PAGE_MAX_BYTES : 0,
        .truncates_body = true,
    };

    check_rate_count(task, check->host);
    metrics_count(task, METRIC_CHECK_REQUESTS);
    outbound_start(pool, &request, check);
    check->state = CHECK_ASKING;
}

/* Returns how long it must wait. With 0, it has changed its state or its URL. */
static int64_t step(struct task *task, struct check *check, struct outbound_pool *pool)
{
    const int64_t host_wait_ns = check_rate_host_wait_ns(task, check->host);

    if (host_wait_ns > HOST_WAIT_MAX_NS) {
        end_target(task, check,
                   (struct target_result){ HEALTH_POSTPONED, .pause_ms = host_wait_ns / NS_PER_MS,
                                           .remark = SLICE("is waiting for its host's turn") });
        return 0;
    }
    check->state = host_wait_ns > 0 ? CHECK_WAITING_FOR_HOST : CHECK_READY;

    const int64_t wait_ns = host_wait_ns ?: check_rate_total_wait_ns(task);
    if (wait_ns > 0)
        return wait_ns;
    if (read_link(task, check) != ST_OK)
        return DATABASE_RETRY_NS;
    if (check->state == CHECK_ENDED)
        return 0;

    const char *objection = objection_to(task, check->url);
    if (objection)
        end_target_as(task, check, HEALTH_SKIPPED, objection);
    else
        ask(task, check, pool);
    return 0;
}

int64_t check_advance(struct task *task, struct check *check, struct outbound_pool *pool)
{
    while (check->state == CHECK_READY || check->state == CHECK_WAITING_FOR_HOST) {
        const int64_t wait_ns = step(task, check, pool);

        if (wait_ns > 0)
            return wait_ns;
    }
    return INT64_MAX;
}

/* A redirect to an application's scheme is as far as anyone can follow. */
static void follow_redirect(struct task *task, struct check *check, struct slice location)
{
    struct url url;

    if (url_parse(location, task->arena, task->error, &url) != ST_OK)
        end_target_as(task, check, HEALTH_FAILS, "redirects to something that is not a URL");
    else if (!url_is_http(url.text))
        end_target_as(task, check, HEALTH_WORKS, "");
    else if (check->redirects++ == CHECK_REDIRECTS_MAX)
        end_target_as(task, check, HEALTH_FAILS, "redirects too many times");
    else
        aim(task, check, arena_copy(&check->arena, url.text));
}

static void read_title(struct task *task, struct check *check, const struct outbound_reply *reply)
{
    static struct log_pace pace;
    struct slice title;

    if (title_of_page(reply->content_type, reply->body, task->arena, task->error, &title) == ST_OK)
        check->title = arena_copy(&check->arena, title);
    else if (log_is_due(&pace, task->now.ns))
        log_error("title_not_read", log_str("cause", task->error->detail));
}

void check_take_result(struct task *task, struct check *check, const struct outbound_result *result,
                       struct outage *outage)
{
    struct target_result judged = verdict_of(result, task->now.unix_ms, task->arena);

    if (judged.status != 0) {
        outage_end(outage);
    } else if (judged.verdict == HEALTH_FAILS && outage_excuses(outage, check->host)) {
        judged.is_excused = true;
        metrics_count(task, METRIC_CHECKS_EXCUSED);
    }
    if (result->status == ST_FORBIDDEN)
        metrics_count(task, METRIC_CHECKS_REFUSED);
    check_rate_pause(task, check->host, judged.pause_ms);
    if (check->wants_title && judged.status / 100 == 2)
        read_title(task, check, &result->reply);
    if (judged.status != 0 && result->reply.redirect_url.len > 0)
        follow_redirect(task, check, result->reply.redirect_url);
    else
        end_target(task, check, judged);
}
