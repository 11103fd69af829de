#include "server/keeper.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/breaker.h"
#include "base/log.h"
#include "cache/cache.h"
#include "events/publisher.h"
#include "health/checker.h"
#include "jobs/runner.h"
#include "plans/usage_writer.h"
#include "reports/summariser.h"
#include "resolve/change_poller.h"
#include "resolve/claim.h"
#include "search/indexer.h"
#include "server/outcome_reader.h"
#include "store/instances.h"
#include "store/migrate.h"
#include "store/spellings.h"
#include "store/uploads.h"
#include "visits/flush.h"
#include "webhooks/sender.h"

enum { CHORE_COUNT = 10, OVERDUE_CALLS_MAX = 10 };

#define SILENCE_MAX_NS (5 * NS_PER_S)
#define LAST_ROUND_MAX_NS (20 * NS_PER_S)

/* Polls that many requests ask for are spaced by this, and so shared. */
#define POLL_SPACING_NS NS_PER_MS

/* Gives other writers their turn while a backlog of events is published or deleted. */
#define BACKLOG_PAUSE_NS (20 * NS_PER_MS)
#define COMPLAINT_INTERVAL_NS (60 * NS_PER_S)

struct keeper_thread {
    struct keeper *keeper;
    const struct chore *chore;
    pthread_t thread;
    struct wakeup own_wakeup, *wakeup;
    struct outcome_reader outcome_reader;
    struct checker *checker;
    struct sender sender;
    int64_t next_forget_ns, next_complaint_ns, next_summary, last_spelled;
};

struct keeper {
    struct instance *instance;
    pthread_mutex_t mutex; /* Guards settings. */
    const struct settings *settings;
    _Atomic bool stopping;
    struct keeper_thread threads[CHORE_COUNT];
};

static int64_t poll_changes(struct keeper_thread *self, struct task *task)
{
    int64_t pause_ns = change_poller_poll(task);

    if (pause_ns > 0)
        clock_sleep(POLL_SPACING_NS);
    return pause_ns;
}

static int64_t build_bloom(struct keeper_thread *self, struct task *task)
{
    return change_poller_scan(task);
}

static int64_t index_links(struct keeper_thread *self, struct task *task)
{
    const int64_t index_pause_ns = indexer_round(task);
    const int64_t summary_pause_ns = summariser_round(task, &self->next_summary);

    if (store_spellings_fill(task, &self->last_spelled) == ST_OK && self->last_spelled != 0)
        return 0;
    return MIN(index_pause_ns, summary_pause_ns);
}

static int64_t write_visits(struct keeper_thread *self, struct task *task)
{
    const int64_t pause_ns = visits_flush(task);

    claims_tidy(task);
    return pause_ns;
}

static void write_last_visits(struct keeper_thread *self, struct task *task)
{
    visits_flush_all(task);
    claims_tidy(task);
}

static int64_t run_jobs(struct keeper_thread *self, struct task *task)
{
    const int64_t pause_ns = runner_round(task);

    return store_uploads_sweep(task) == ST_OK ? 0 : pause_ns;
}

static int64_t run_long_jobs(struct keeper_thread *self, struct task *task)
{
    return runner_long_round(task, &self->keeper->stopping);
}

static int64_t read_outcomes(struct keeper_thread *self, struct task *task)
{
    return outcome_reader_round(&self->outcome_reader, task);
}

static void close_outcomes(struct keeper_thread *self, struct task *task)
{
    outcome_reader_close(&self->outcome_reader);
}

static int64_t check_links(struct keeper_thread *self, struct task *task)
{
    return checker_round(task, instance_full_name(self->keeper->instance, task->arena),
                         &self->checker);
}

static void stop_checks(struct keeper_thread *self, struct task *task)
{
    checker_stop(task, &self->checker);
}

static int64_t send_events(struct keeper_thread *self, struct task *task)
{
    const bool has_more = publisher_round(task, &self->next_forget_ns);
    const int64_t pause_ns =
        sender_round(task, &self->sender, instance_full_name(self->keeper->instance, task->arena));

    return has_more ? MIN(pause_ns, BACKLOG_PAUSE_NS) : pause_ns;
}

static void stop_sending(struct keeper_thread *self, struct task *task)
{
    sender_finish(task, &self->sender, instance_full_name(self->keeper->instance, task->arena));
}

/* An instance that finds peers acts as one of a cluster, whatever its settings say. */
static void look_for_peers(struct keeper_thread *self, struct task *task)
{
    const struct slice name = instance_full_name(self->keeper->instance, task->arena);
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
static int64_t report_and_write_usage(struct keeper_thread *self, struct task *task)
{
    look_for_peers(self, task);
    return usage_writer_round(task) ? 0 : INSTANCE_REPORT_MS * NS_PER_MS;
}

static void write_last_usage_and_leave(struct keeper_thread *self, struct task *task)
{
    usage_writer_finish(task);

    /* If this fails, the report lapses by itself. */
    (void)!store_instance_leave(task, instance_full_name(self->keeper->instance, task->arena));
}

static const struct chore {
    int64_t (*round)(struct keeper_thread *,
                     struct task *); /* Returns the pause before the next. */
    void (*last_round)(struct keeper_thread *, struct task *);
} chores[CHORE_COUNT] = {
    { poll_changes, NULL },
    { build_bloom, NULL },
    { index_links, NULL },
    { write_visits, write_last_visits },
    { report_and_write_usage, write_last_usage_and_leave },
    { run_jobs, NULL },
    { run_long_jobs, NULL },
    { read_outcomes, close_outcomes },
    { check_links, stop_checks },
    { send_events, stop_sending },
};

static void begin_round(struct keeper *keeper, struct task *task)
{
    settings_release(task->settings);
    pthread_mutex_lock(&keeper->mutex);
    task->settings = settings_hold(keeper->settings);
    pthread_mutex_unlock(&keeper->mutex);
    task->now = clock_now();
}

static void *run_thread(void *context)
{
    struct keeper_thread *self = context;
    struct keeper *keeper = self->keeper;
    struct arena arena = { 0 };
    struct error error;
    struct task task = { .shared = &keeper->instance->shared,
                         .db = db_new_checked(store_check_schema),
                         .cache = cache_new(),
                         .arena = &arena,
                         .error = &error };

    while (!keeper->stopping) {
        begin_round(keeper, &task);
        int64_t pause_ns = self->chore->round(self, &task);
        arena_reset(&arena);
        if (pause_ns > 0 && !keeper->stopping)
            wakeup_wait(self->wakeup, pause_ns);
    }
    if (self->chore->last_round) {
        begin_round(keeper, &task);
        self->chore->last_round(self, &task);
    }
    settings_release(task.settings);
    db_free(task.db);
    cache_free(task.cache);
    arena_free(&arena);
    return NULL;
}

struct keeper *keeper_try_start(struct instance *instance, const struct settings *settings)
{
    if (!segment_try_lead(instance->segment))
        return NULL;

    struct keeper *keeper = heap_zeroed(sizeof *keeper);
    keeper->instance = instance;
    keeper_report(keeper, clock_ns());
    breakers_retry_now(instance->shared.breakers);
    keeper->settings = settings_hold(settings);
    pthread_mutex_init(&keeper->mutex, NULL);
    for (size_t i = 0; i < CHORE_COUNT; i++) {
        struct keeper_thread *self = &keeper->threads[i];
        *self = (struct keeper_thread){ .keeper = keeper,
                                        .chore = &chores[i],
                                        .wakeup = &self->own_wakeup };
        if (self->chore->round == poll_changes)
            self->wakeup = &instance->shared.cache_state->poll_wanted;
        INSIST(pthread_create(&self->thread, NULL, run_thread, self) == 0);
    }
    log_info("keeper_started");
    return keeper;
}

void keeper_set_settings(struct keeper *keeper, const struct settings *settings)
{
    pthread_mutex_lock(&keeper->mutex);
    settings_release(keeper->settings);
    keeper->settings = settings_hold(settings);
    pthread_mutex_unlock(&keeper->mutex);
    breakers_retry_now(keeper->instance->shared.breakers);
}

void keeper_report(struct keeper *keeper, int64_t now_ns)
{
    keeper->instance->control->keeper_due_ns = now_ns + SILENCE_MAX_NS;
}

/* Overdue time is counted in the watcher's own calls, so a pause of the whole machine condemns
 * nobody. */
void keeper_watch(struct instance *instance, int *overdue_calls, int64_t now_ns)
{
    *overdue_calls = now_ns > instance->control->keeper_due_ns ? *overdue_calls + 1 : 0;
    if (*overdue_calls < OVERDUE_CALLS_MAX)
        return;

    const int pid = segment_leader(instance->segment);
    *overdue_calls = 0;
    if (pid > 0 && now_ns > instance->control->keeper_due_ns && kill(pid, SIGKILL) == 0)
        log_error("worker_stuck", log_int("worker", pid));
}

void keeper_stop(struct keeper *keeper)
{
    keeper->instance->control->keeper_due_ns = clock_ns() + LAST_ROUND_MAX_NS;
    keeper->stopping = true;
    for (size_t i = 0; i < CHORE_COUNT; i++)
        wakeup_signal(keeper->threads[i].wakeup);
    for (size_t i = 0; i < CHORE_COUNT; i++)
        pthread_join(keeper->threads[i].thread, NULL);
    settings_release(keeper->settings);
    free(keeper);
}
