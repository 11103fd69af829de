#include "server/master.h"

#include <errno.h>
#include <sched.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "base/metrics.h"
#include "resolve/cache_state.h"
#include "server/listener.h"
#include "server/service_notify.h"
#include "server/upgrade.h"
#include "server/worker.h"

/* A worker that dies younger than this is replaced after a pause, which doubles each time. */
#define SETTLED_NS (5 * NS_PER_S)
#define BACKOFF_MIN_NS (50 * NS_PER_MS)
#define BACKOFF_MAX_NS (5 * NS_PER_S)

#define STOP_TIMEOUT_NS (WORKER_DRAIN_NS + 10 * NS_PER_S)

#define TICK_NS (SEGMENT_CHECK_NS / 2)

/* A worker that is stuck keeps its connections, and may keep the keeper's lock. Its silence is
 * counted in the master's own ticks, so a pause of the whole machine condemns nobody. */
#define SILENT_TICKS_MAX (5 * NS_PER_S / TICK_NS)

struct child {
    pid_t pid;
    int64_t started_ns;
    int64_t kill_at_ns; /* Set once it has been told to stop. */
    int silent_ticks;
};

struct master {
    struct process *process; /* Without an instance, all workers have been told to stop. */
    struct program program;
    struct child children[INSTANCE_WORKERS_MAX];
    size_t child_count;
    int64_t backoff_ns, next_fork_ns;
    bool stopping, is_worker, has_missed_segment;
};

static void stop_worker(struct child *child)
{
    if (child->kill_at_ns == 0) {
        child->kill_at_ns = clock_ns() + STOP_TIMEOUT_NS;
        kill(child->pid, SIGTERM);
    }
}

static void stop_all_workers(struct master *master)
{
    for (size_t i = 0; i < master->child_count; i++)
        stop_worker(&master->children[i]);
}

static int64_t workers_wanted(const struct master *master)
{
    cpu_set_t cores;

    if (master->stopping)
        return 0;
    if (master->process->settings->workers > 0)
        return master->process->settings->workers;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

static bool fork_worker(struct master *master, int64_t now_ns)
{
    const pid_t parent = getpid(), pid = fork();

    if (pid == 0) {
        master->is_worker = true;
        log_take_dropped(); /* They are the master's to count. */
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        if (getppid() != parent)
            raise(SIGTERM);
    } else if (pid > 0) {
        master->children[master->child_count++] =
            (struct child){ .pid = pid, .started_ns = now_ns };
    } else {
        log_error("fork_failed", log_str("cause", strerror(errno)));
        master->next_fork_ns = now_ns + NS_PER_S;
    }
    return pid > 0;
}

static void spawn_workers(struct master *master, int64_t now_ns)
{
    int64_t missing = workers_wanted(master);

    for (size_t i = 0; i < master->child_count; i++) {
        struct child *child = &master->children[i];
        if (child->kill_at_ns == 0 && missing > 0)
            missing--;
        else if (child->kill_at_ns == 0)
            stop_worker(child);
        else if (now_ns > child->kill_at_ns)
            kill(child->pid, SIGKILL);
    }
    while (master->process->instance && missing-- > 0 && now_ns >= master->next_fork_ns &&
           master->child_count < INSTANCE_WORKERS_MAX && fork_worker(master, now_ns))
        continue;
}

static void kill_stuck_workers(struct master *master, int64_t now_ns)
{
    for (size_t i = 0; i < master->child_count; i++) {
        struct child *child = &master->children[i];

        if (child->kill_at_ns != 0 ||
            worker_stats_include(master->process->instance->shared.workers, child->pid, now_ns)) {
            child->silent_ticks = 0;
        } else if (++child->silent_ticks == SILENT_TICKS_MAX) {
            log_error("worker_stuck", log_int("worker", child->pid));
            kill(child->pid, SIGKILL);
        }
    }
}

static void handle_worker_exit(struct master *master, const struct child *child, int status,
                               int64_t now_ns)
{
    if (now_ns - child->started_ns > SETTLED_NS)
        master->backoff_ns = 0;
    else if (master->backoff_ns < BACKOFF_MAX_NS / 2)
        master->backoff_ns = master->backoff_ns > 0 ? master->backoff_ns * 2 : BACKOFF_MIN_NS;
    master->next_fork_ns = now_ns + master->backoff_ns;
    if (master->process->instance)
        master->process->instance->shared.metrics->count[METRIC_WORKER_DEATHS]++;
    log_error("worker_died", log_int("worker", child->pid),
              WIFSIGNALED(status) ? log_int("signal", WTERMSIG(status))
                                  : log_int("exit", WEXITSTATUS(status)),
              log_int("backoff_ms", master->backoff_ns / NS_PER_MS));
}

static void reap(struct master *master, int64_t now_ns)
{
    int status;

    for (pid_t pid; (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        for (size_t i = 0; i < master->child_count; i++) {
            if (master->children[i].pid != pid)
                continue;
            if (status != 0)
                handle_worker_exit(master, &master->children[i], status, now_ns);
            master->children[i] = master->children[--master->child_count];
        }
    }
}

/* /dev/shm may have room for only one segment, which is free once every process has let go. */
static void leave_segment(struct master *master)
{
    struct process *process = master->process;

    log_warning("segment_replaced", log_str("name", process->instance->name));
    process->instance->shared.cache_state->abandoned = true;
    stop_all_workers(master);
    instance_close(process->instance);
    process->instance = NULL;
}

static void attach_segment(struct master *master)
{
    struct error error;
    const bool is_missing = process_attach(master->process, &error) != ST_OK;

    if (is_missing && !master->has_missed_segment)
        log_error("segment_lost", log_str("cause", error.detail));
    if (is_missing)
        master->next_fork_ns = clock_ns() + 2 * SEGMENT_CHECK_NS;
    master->has_missed_segment = is_missing;
}

static void check_segment(struct master *master)
{
    struct process *process = master->process;

    if (process->instance && segment_is_abandoned(process->instance->segment))
        leave_segment(master);
    if (!process->instance && clock_ns() >= master->next_fork_ns)
        attach_segment(master);
    if (process->instance) {
        process_reload(process);
        process_count_dropped_lines(process);
    }
}

static void upgrade(const struct master *master)
{
    struct handover handover = { master->process->listener, .worker_count = master->child_count };

    for (size_t i = 0; i < master->child_count; i++)
        handover.workers[i] = master->children[i].pid;
    upgrade_attempt(&master->program, master->process->config_path, &handover);
}

static void await_signal(struct master *master)
{
    const sigset_t signals = process_signals();
    const struct timespec tick = { .tv_nsec = TICK_NS };
    const int signal = sigtimedwait(&signals, NULL, &tick);

    if (master->stopping)
        return;
    if (signal < 0) {
        kill_stuck_workers(master, clock_ns());
    } else if (signal == SIGHUP) {
        process_request_reload(master->process);
    } else if (signal == SIGUSR2) {
        upgrade(master);
    } else if (signal == SIGTERM || signal == SIGINT) {
        log_info("stopping");
        service_notify("STOPPING=1");
        master->stopping = true;
        close(master->process->listener);
    }
}

static void supervise(struct master *master)
{
    spawn_workers(master, clock_ns());
    if (!master->is_worker) {
        log_info("started", log_str("version", PACKAGE_VERSION),
                 log_text("listen", master->process->settings->listen),
                 log_int("workers", workers_wanted(master)));
        service_notify("READY=1");
    }
    while (!master->is_worker && !(master->stopping && master->child_count == 0)) {
        await_signal(master);
        reap(master, clock_ns());
        if (!master->stopping)
            check_segment(master);
        spawn_workers(master, clock_ns());
    }
}

static enum status start_afresh(struct process *process, struct error *error)
{
    TRY(listener_open(process->settings, error, &process->listener));
    TRY(service_write_pid(process->settings->pid_file, error));

    const enum status status = process_start(process, START_AFRESH, error);
    if (status != ST_OK)
        service_remove_pid(process->settings->pid_file);
    return status;
}

static enum status start_from_handover(struct master *master, struct slice inheritance,
                                       struct error *error)
{
    struct handover handover;

    TRY(upgrade_inherit(inheritance, error, &handover));
    master->process->listener = handover.listener;
    for (size_t i = 0; i < handover.worker_count; i++)
        master->children[master->child_count++] = (struct child){ .pid = handover.workers[i] };
    TRY(process_start(master->process, START_FROM_HANDOVER, error));
    stop_all_workers(master);
    attach_segment(master);
    return ST_OK;
}

enum status master_run(struct process *process, struct slice inheritance, struct error *error)
{
    struct master master = { .process = process, .program = upgrade_find_program() };

    TRY(inheritance.len > 0 ? start_from_handover(&master, inheritance, error)
                            : start_afresh(process, error));

    const struct settings *at_start = settings_hold(process->settings);
    supervise(&master);
    if (!master.is_worker)
        service_remove_pid(at_start->pid_file);
    settings_release(at_start);
    if (master.is_worker)
        worker_run(process);
    return ST_OK;
}
