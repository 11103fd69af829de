#include "server/chores.h"

#include <sys/param.h>

#include "base/log.h"
#include "events/publisher.h"
#include "jobs/runner.h"
#include "plans/usage_writer.h"
#include "reports/summariser.h"
#include "resolve/change_poller.h"
#include "resolve/claim.h"
#include "search/indexer.h"
#include "store/instances.h"
#include "store/spellings.h"
#include "store/uploads.h"
#include "visits/flush.h"

/* Polls that many requests ask for are spaced by this, and so shared. */
#define POLL_SPACING_NS NS_PER_MS

/* Gives other writers their turn while a backlog of events is published or deleted. */
#define BACKLOG_PAUSE_NS (20 * NS_PER_MS)
#define COMPLAINT_INTERVAL_NS (60 * NS_PER_S)

static int64_t poll_changes(struct chore_state *self, struct task *task)
{
    int64_t pause_ns = change_poller_poll(task);

    if (pause_ns > 0)
        clock_sleep(POLL_SPACING_NS);
    return pause_ns;
}

static int64_t build_bloom(struct chore_state *self, struct task *task)
{
    return change_poller_scan(task);
}

static int64_t index_links(struct chore_state *self, struct task *task)
{
    const int64_t index_pause_ns = indexer_round(task);
    const int64_t summary_pause_ns = summariser_round(task, &self->next_summary);

    if (store_spellings_fill(task, &self->last_spelled) == ST_OK && self->last_spelled != 0)
        return 0;
    return MIN(index_pause_ns, summary_pause_ns);
}

static int64_t write_visits(struct chore_state *self, struct task *task)
{
    const int64_t pause_ns = visits_flush(task);

    claims_tidy(task);
    return pause_ns;
}

static void write_last_visits(struct chore_state *self, struct task *task)
{
    visits_flush_all(task);
    claims_tidy(task);
}

static int64_t run_jobs(struct chore_state *self, struct task *task)
{
    const int64_t pause_ns = runner_round(task);

    return store_uploads_sweep(task) == ST_OK ? 0 : pause_ns;
}

static int64_t run_long_jobs(struct chore_state *self, struct task *task)
{
    return runner_long_round(task, self->stopping);
}

static int64_t read_outcomes(struct chore_state *self, struct task *task)
{
    return outcome_reader_round(&self->outcome_reader, task);
}

static void close_outcomes(struct chore_state *self, struct task *task)
{
    outcome_reader_close(&self->outcome_reader);
}

static int64_t check_links(struct chore_state *self, struct task *task)
{
    return checker_round(task, instance_full_name(self->instance, task->arena), &self->checker);
}

static void stop_checks(struct chore_state *self, struct task *task)
{
    checker_stop(task, &self->checker);
}

static int64_t send_events(struct chore_state *self, struct task *task)
{
    const bool has_more = publisher_round(task, &self->next_forget_ns);
    const int64_t pause_ns =
        sender_round(task, &self->sender, instance_full_name(self->instance, task->arena));

    return has_more ? MIN(pause_ns, BACKLOG_PAUSE_NS) : pause_ns;
}

static void stop_sending(struct chore_state *self, struct task *task)
{
    sender_finish(task, &self->sender, instance_full_name(self->instance, task->arena));
}

/* An instance that finds peers acts as one of a cluster, whatever its settings say. */
static void look_for_peers(struct chore_state *self, struct task *task)
{
    const struct slice name = instance_full_name(self->instance, task->arena);
    struct slice peer;

    if (store_instance_report(task, name) == ST_OK &&
        store_instance_peer(task, name, &peer) == ST_OK) {
        task->shared->cache_state->has_peers = peer.len > 0;
        if (peer.len > 0 && !task->settings->cluster && task->now.ns >= self->next_complaint_ns) {
            self->next_complaint_ns = task->now.ns + COMPLAINT_INTERVAL_NS;
            log_error("cluster_not_set", log_text("peer", peer),
                      log_str("advice",
                              "another instance uses this database: set cluster = true on "
                              "each, or a new link can answer 404 as one starts"));
        }
    }
}

/* Both are due every second, and short enough to share a connection. */
static int64_t report_and_write_usage(struct chore_state *self, struct task *task)
{
    look_for_peers(self, task);
    return usage_writer_round(task) ? 0 : INSTANCE_REPORT_MS * NS_PER_MS;
}

static void write_last_usage_and_leave(struct chore_state *self, struct task *task)
{
    usage_writer_finish(task);

    /* If this fails, the report lapses by itself. */
    (void)!store_instance_leave(task, instance_full_name(self->instance, task->arena));
}

const struct chore chores[CHORE_COUNT] = {
    { .round = poll_changes, .is_poller = true },
    { .round = build_bloom },
    { .round = index_links },
    { .round = write_visits, .last_round = write_last_visits },
    { .round = report_and_write_usage, .last_round = write_last_usage_and_leave },
    { .round = run_jobs },
    { .round = run_long_jobs },
    { .round = read_outcomes, .last_round = close_outcomes },
    { .round = check_links, .last_round = stop_checks },
    { .round = send_events, .last_round = stop_sending },
};
