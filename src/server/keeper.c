#include "server/keeper.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "base/breaker.h"
#include "base/log.h"
#include "cache/cache.h"
#include "resolve/cache_state.h"
#include "server/chores.h"
#include "store/migrate.h"

enum { OVERDUE_CALLS_MAX = 10 };

#define SILENCE_MAX_NS (5 * NS_PER_S)
#define LAST_ROUND_MAX_NS (20 * NS_PER_S)

struct keeper_thread {
    struct keeper *keeper;
    const struct chore *chore;
    pthread_t thread;
    struct wakeup own_wakeup, *wakeup;
    struct chore_state state;
};

struct keeper {
    struct instance *instance;
    pthread_mutex_t mutex; /* Guards settings. */
    const struct settings *settings;
    _Atomic bool stopping;
    struct keeper_thread threads[CHORE_COUNT];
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
        int64_t pause_ns = self->chore->round(&self->state, &task);
        arena_reset(&arena);
        if (pause_ns > 0 && !keeper->stopping)
            wakeup_wait(self->wakeup, pause_ns);
    }
    if (self->chore->last_round) {
        begin_round(keeper, &task);
        self->chore->last_round(&self->state, &task);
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
                                        .wakeup = &self->own_wakeup,
                                        .state = { .instance = instance,
                                                   .stopping = &keeper->stopping } };
        if (self->chore->is_poller)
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
