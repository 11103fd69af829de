#include "server/worker.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sched.h>
#include <sys/epoll.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "base/log.h"
#include "resolve/cache_state.h"
#include "server/connection.h"
#include "server/fcgi.h"
#include "server/keeper.h"

enum {
    /* Few, since a request needs a turn after each thread that it goes to. */
    EVENTS_PER_TURN = 32,
    LAST_ACCEPTS = 256,
};

#define TICK_NS SEGMENT_CHECK_NS
#define TRIM_INTERVAL_NS NS_PER_S

/* How long a worker that is leaving waits to be the keeper, to write the last visits. */
#define LAST_TURN_NS (500 * NS_PER_MS)

struct worker {
    struct process *process;
    struct connections connections;
    struct keeper *keeper;
    struct worker_report *report;
    int signal_fd, keeper_overdue_ticks;
    bool accepting;
    int64_t tick_ns, trim_ns, drained_by_ns;
};

static void watch(struct worker *worker, int fd, uint32_t events, void *source)
{
    struct epoll_event event = { events, { .ptr = source } };

    INSIST(epoll_ctl(worker->connections.epoll_fd, EPOLL_CTL_ADD, fd, &event) == 0);
}

static void set_accepting(struct worker *worker, bool accepting)
{
    int *listener = &worker->process->listener;

    if (accepting && !worker->accepting)
        watch(worker, *listener, EPOLLIN | EPOLLEXCLUSIVE, listener);
    else if (!accepting && worker->accepting)
        epoll_ctl(worker->connections.epoll_fd, EPOLL_CTL_DEL, *listener, NULL);
    worker->accepting = accepting;
}

/* One a turn, which leaves the rest to workers that are less busy. */
static bool accept_one(struct worker *worker)
{
    int fd = accept4(worker->process->listener, NULL, NULL, SOCK_NONBLOCK | SOCK_CLOEXEC);

    if (fd >= 0) {
        connection_open(&worker->connections, fd);
    } else if (errno == EMFILE || errno == ENFILE) {
        log_error("out_of_descriptors", log_int("connections", worker->connections.count));
        set_accepting(worker, false); /* Until the next tick. */
    }
    return fd >= 0;
}

static void begin_draining(struct worker *worker)
{
    if (worker->connections.draining)
        return;
    for (int i = 0; i < LAST_ACCEPTS && worker->accepting && accept_one(worker); i++)
        continue;
    set_accepting(worker, false);
    close(worker->process->listener);
    worker->drained_by_ns = clock_ns() + WORKER_DRAIN_NS;
    connections_drain(&worker->connections);
}

static void on_signals(struct worker *worker)
{
    struct signalfd_siginfo info;

    while (read(worker->signal_fd, &info, sizeof info) == sizeof info) {
        if (info.ssi_signo == SIGHUP)
            process_request_reload(worker->process);
        else if (info.ssi_signo != SIGCHLD && info.ssi_signo != SIGUSR2)
            begin_draining(worker);
    }
}

static void report(struct worker *worker, int64_t now_ns)
{
    struct worker_report *reports = worker->process->instance->control->workers;
    const int pid = getpid();

    if (worker->report && worker->report->pid != pid)
        worker->report = NULL; /* Taken while this process was frozen. */
    for (size_t i = 0; !worker->report && i < INSTANCE_WORKERS_MAX; i++) {
        int64_t seen_ns = reports[i].seen_ns;
        if (!worker_report_is_current(&reports[i], now_ns) &&
            atomic_compare_exchange_strong(&reports[i].seen_ns, &seen_ns, now_ns))
            worker->report = &reports[i];
    }
    if (worker->report) {
        worker->report->pid = pid;
        worker->report->connections = worker->connections.count;
        worker->report->parked = worker->connections.parked;
        worker->report->reload = worker->process->reload_taken;
        worker->report->seen_ns = now_ns;
    }
}

static void tick(struct worker *worker, int64_t now_ns)
{
    struct process *process = worker->process;

    worker->tick_ns = now_ns + TICK_NS;
    if (segment_is_abandoned(process->instance->segment)) {
        process->instance->shared.cache_state->abandoned = true;
        begin_draining(worker);
    }
    if (process_reload(process)) {
        worker->connections.settings = process->settings;
        if (worker->keeper)
            keeper_set_settings(worker->keeper, process->settings);
    }
    if (!worker->keeper)
        worker->keeper = keeper_try_start(process->instance, process->settings);
    if (worker->keeper)
        keeper_report(worker->keeper, now_ns);
    else
        keeper_watch(process->instance, &worker->keeper_overdue_ticks, now_ns);
    process_count_dropped_lines(process);
    if (worker->connections.draining && now_ns > worker->drained_by_ns)
        connections_abort(&worker->connections);
    set_accepting(worker, !worker->connections.draining);
    report(worker, now_ns);

    /* By itself, free() returns only what lies above the last block in use. */
    if (now_ns >= worker->trim_ns) {
        worker->trim_ns = now_ns + TRIM_INTERVAL_NS;
        malloc_trim(0);
    }
}

static int wait_ms(const struct worker *worker, int64_t now_ns)
{
    const struct timer *first = timers_first(&worker->connections.timers);
    int64_t until_ns = first && first->due_ns < worker->tick_ns ? first->due_ns : worker->tick_ns;

    return until_ns > now_ns ? (int)((until_ns - now_ns - 1) / NS_PER_MS + 1) : 0;
}

static void take_events(struct worker *worker, int timeout_ms)
{
    struct connections *all = &worker->connections;
    struct epoll_event events[EVENTS_PER_TURN];
    int count = epoll_wait(all->epoll_fd, events, EVENTS_PER_TURN, timeout_ms);

    /* A process that was frozen must not answer before it has looked around. */
    if (clock_ns() > worker->tick_ns + TICK_NS)
        tick(worker, clock_ns());
    for (int i = 0; i < count; i++) {
        void *source = events[i].data.ptr;
        if (source == all->pool)
            connections_collect(all);
        else if (source == &worker->signal_fd)
            on_signals(worker);
        else if (source != &worker->process->listener)
            connection_on_event(source, events[i].events);
        else if (worker->accepting)
            accept_one(worker);
    }
    /* The pool's event may be far back in a long queue, through which its requests have already
     * waited once. */
    if (count == EVENTS_PER_TURN)
        connections_collect(all);
}

static void loop(struct worker *worker)
{
    struct connections *all = &worker->connections;

    for (;;) {
        const int64_t now_ns = clock_ns();
        if (now_ns >= worker->tick_ns)
            tick(worker, now_ns);
        connections_wake(all, now_ns);
        connections_read_large(all);
        connections_run(all);
        pool_flush(all->pool, (size_t)all->settings->handler_threads);
        connections_sweep(all);
        if (all->draining && all->count == 0)
            return;
        take_events(worker, TAILQ_EMPTY(&all->large) ? wait_ms(worker, now_ns) : 0);
    }
}

/* When all workers stop, the keeper may be gone before this one has counted its last visit. */
static void leave(struct worker *worker)
{
    const int64_t until_ns = clock_ns() + LAST_TURN_NS;
    struct process *process = worker->process;

    if (worker->report)
        worker->report->seen_ns = 0;
    while (!worker->keeper && clock_ns() < until_ns &&
           !(worker->keeper = keeper_try_start(process->instance, process->settings)))
        clock_sleep(5 * NS_PER_MS);
    if (worker->keeper)
        keeper_stop(worker->keeper);
}

void worker_run(struct process *process)
{
    const sigset_t signals = process_signals();
    const int on = 1;
    struct worker worker = {
        .process = process,
        .connections = { .epoll_fd = epoll_create1(EPOLL_CLOEXEC),
                         .settings = process->settings,
                         .shared = &process->instance->shared,
                         .pool = pool_new(),
                         .is_spawned = process->is_spawned,
                         .large = TAILQ_HEAD_INITIALIZER(worker.connections.large),
                         .ready = STAILQ_HEAD_INITIALIZER(worker.connections.ready) },
        .signal_fd = signalfd(-1, &signals, SFD_NONBLOCK | SFD_CLOEXEC),
    };

    /* A worker that is woken then waits for its turn instead of taking the core from the web
     * server, and so finds several requests rather than one. */
    sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){ 0 });
    fcgi_start();
    fcntl(process->listener, F_SETFL, O_NONBLOCK);
    setsockopt(process->listener, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on); /* Is inherited. */
    watch(&worker, worker.signal_fd, EPOLLIN, &worker.signal_fd);
    watch(&worker, pool_descriptor(worker.connections.pool), EPOLLIN, worker.connections.pool);

    loop(&worker);

    pool_free(worker.connections.pool);
    timers_free(&worker.connections.timers);
    leave(&worker);
}
