#include "server/connection.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/metrics.h"
#include "http/dispatch.h"
#include "server/intake.h"

/* How long a peer may take to send a request, or go without reading its reply. */
#define PEER_PATIENCE_NS (30 * NS_PER_S)

/* Of the bodies that a worker holds. Beyond it, a request with a large one may not wait. */
enum { HELD_MAX_BYTES = 64 << 20, LARGE_BODY_BYTES = 8 << 10 };

enum phase {
    RECEIVING,
    READY, /* Its next step is due in this turn of the loop. */
    PARKED,
    WITH_THREAD,
    SENDING,
    LINGERING, /* Replied; discarding what the peer still sends, lest it get a reset instead. */
    CLOSED,
};

struct connection {
    struct job job; /* First, so that a job is its connection. */
    struct connections *all;
    int fd;
    enum phase phase;
    uint32_t watched_events;
    bool hung_up, is_surplus;
    struct timer timer;
    struct arena arena;
    struct intake intake;
    size_t held_bytes;
    struct slice unsent;
    LIST_ENTRY(connection) link;
};

static void watch(struct connection *c, uint32_t events)
{
    struct epoll_event event = { events | EPOLLIN | EPOLLRDHUP | EPOLLET, { .ptr = c } };

    if (event.events != c->watched_events)
        epoll_ctl(c->all->epoll_fd, c->watched_events ? EPOLL_CTL_MOD : EPOLL_CTL_ADD, c->fd,
                  &event);
    c->watched_events = event.events;
}

static void set_deadline(struct connection *c)
{
    timers_set(&c->all->timers, &c->timer, clock_ns() + PEER_PATIENCE_NS);
}

static void enter(struct connection *c, enum phase phase)
{
    c->all->parked += (phase == PARKED) - (c->phase == PARKED);
    c->phase = phase;
    timers_cancel(&c->all->timers, &c->timer);
}

static void forget_request(struct connection *c)
{
    settings_release(c->job.exchange.task.settings);
    c->job.exchange.task.settings = NULL;
    c->all->held_bytes -= c->held_bytes;
    c->held_bytes = 0;
    arena_reset(&c->arena);
}

static void hang_up(struct connection *c)
{
    enter(c, CLOSED);
    intake_drop(&c->intake);
    forget_request(c);
    if (c->fd >= 0)
        close(c->fd);
    c->all->count--;
    LIST_REMOVE(c, link);
    LIST_INSERT_HEAD(&c->all->closed, c, link);
}

static void reject(struct connection *c)
{
    c->all->shared->metrics->count[METRIC_BAD_PEERS]++;
    hang_up(c);
}

static void linger(struct connection *c)
{
    if (intake_discard(c->fd))
        hang_up(c);
    else
        watch(c, 0);
}

static void after_reply(struct connection *c)
{
    if (c->intake.frame.is_authorizer || c->intake.frame.state == FRAME_OVERSIZED) {
        enter(c, LINGERING);
        set_deadline(c);
        shutdown(c->fd, SHUT_WR);
        linger(c);
    } else if (c->intake.frame.keeps_connection && !c->hung_up && !c->all->draining) {
        enter(c, RECEIVING);
        forget_request(c);
        watch(c, 0);
    } else {
        hang_up(c);
    }
}

static void send_rest(struct connection *c)
{
    ssize_t sent = send(c->fd, c->unsent.ptr, c->unsent.len, MSG_NOSIGNAL);

    if (sent < 0 && errno != EAGAIN) {
        hang_up(c);
        return;
    }
    c->unsent = slice_skip(c->unsent, sent > 0 ? (size_t)sent : 0);
    if (c->unsent.len == 0) {
        after_reply(c);
        return;
    }
    if (sent > 0 || c->timer.place == 0)
        set_deadline(c);
    watch(c, EPOLLOUT);
}

static void send_reply(struct connection *c)
{
    struct exchange *x = &c->job.exchange;

    enter(c, SENDING);
    c->unsent =
        frame_reply(c->intake.frame.request_id, reply_head(x),
                    x->request.method == METHOD_HEAD ? SLICE("") : x->reply.body, &c->arena);
    send_rest(c);
}

static void park(struct connection *c, int64_t until_ns)
{
    if (c->hung_up) {
        hang_up(c);
        return;
    }
    enter(c, PARKED);
    timers_set(&c->all->timers, &c->timer, until_ns);
    watch(c, 0);
}

static bool may_park(const struct connection *c)
{
    return !c->is_surplus && c->all->parked < c->all->settings->max_parked;
}

/* Queues the exchange where, or for when, its next step belongs. */
static void schedule(struct connection *c)
{
    for (struct exchange *x = &c->job.exchange;; dispatch_shed(x)) {
        const bool is_early = x->next.at_ns > x->task.now.ns;

        if (!x->next.pending || (!is_early && x->next.lane == LANE_LOOP)) {
            enter(c, READY);
            STAILQ_INSERT_TAIL(&c->all->ready, &c->job, link);
            return;
        }
        if (is_early && may_park(c)) {
            park(c, x->next.at_ns);
            return;
        }
        if (!is_early && !c->is_surplus && pool_submit(c->all->pool, &c->job)) {
            enter(c, WITH_THREAD);
            return;
        }
    }
}

static void advance(struct connection *c)
{
    struct exchange *x = &c->job.exchange;

    if (!x->next.pending) {
        send_reply(c);
        return;
    }
    x->may_park = may_park(c);
    dispatch_step(x);
    schedule(c);
}

static void resume(struct connection *c)
{
    c->job.exchange.task.now = clock_now();
    schedule(c);
}

static void begin(struct connection *c, const struct request *request)
{
    struct exchange *x = &c->job.exchange;

    *x = (struct exchange){ .task = { .settings = settings_hold(c->all->settings),
                                      .shared = c->all->shared,
                                      .arena = &c->arena,
                                      .now = clock_now() },
                            .request = *request };
    c->held_bytes = request->body.len;
    c->all->held_bytes += c->held_bytes;
    c->is_surplus = c->held_bytes > LARGE_BODY_BYTES && c->all->held_bytes > HELD_MAX_BYTES;
    dispatch_begin(x);
    schedule(c);
}

static void receive(struct connection *c)
{
    struct request request = { 0 };

    switch (intake_take(&c->intake, &c->fd, &c->arena, &request)) {
    case INTAKE_BEGUN:
        set_deadline(c);
        watch(c, 0);
        break;
    case INTAKE_NOTHING:
        watch(c, 0);
        break;
    case INTAKE_WHOLE:
        begin(c, &request);
        break;
    case INTAKE_CLOSED:
        hang_up(c);
        break;
    case INTAKE_BAD:
        reject(c);
        break;
    }
}

void connection_open(struct connections *all, int fd)
{
    struct connection *c = heap_zeroed(sizeof *c);

    c->all = all;
    c->fd = fd;
    c->intake = (struct intake){ .total_spooled = &all->spooled_bytes, .spool_fd = -1 };
    all->count++;
    LIST_INSERT_HEAD(&all->open, c, link);
    set_deadline(c);
    receive(c);
}

void connection_on_event(struct connection *c, uint32_t events)
{
    c->hung_up |= (events & (EPOLLRDHUP | EPOLLHUP | EPOLLERR)) != 0;
    switch (c->phase) {
    case RECEIVING:
        receive(c);
        break;
    case PARKED:
        if (c->hung_up)
            hang_up(c);
        break;
    case SENDING:
        send_rest(c);
        break;
    case LINGERING:
        linger(c);
        break;
    case READY:
    case WITH_THREAD:
    case CLOSED:
        break;
    }
}

void connections_collect(struct connections *all)
{
    struct jobs done = STAILQ_HEAD_INITIALIZER(done);

    pool_collect(all->pool, &done);
    for (struct job *job; (job = STAILQ_FIRST(&done));) {
        STAILQ_REMOVE_HEAD(&done, link);
        resume((struct connection *)job);
    }
}

void connections_wake(struct connections *all, int64_t now_ns)
{
    for (struct timer *first; (first = timers_first(&all->timers)) && first->due_ns <= now_ns;) {
        struct connection *c = (void *)((char *)first - offsetof(struct connection, timer));
        if (c->phase == PARKED)
            resume(c);
        else
            reject(c);
    }
}

void connections_run(struct connections *all)
{
    for (struct job *job; (job = STAILQ_FIRST(&all->ready));) {
        STAILQ_REMOVE_HEAD(&all->ready, link);
        advance((struct connection *)job);
    }
}

void connections_sweep(struct connections *all)
{
    for (struct connection *c = LIST_FIRST(&all->closed), *next; c; c = next) {
        next = LIST_NEXT(c, link);
        arena_free(&c->arena);
        free(c);
    }
    LIST_INIT(&all->closed);
}

void connections_drain(struct connections *all)
{
    all->draining = true;
    for (struct connection *c = LIST_FIRST(&all->open), *next; c; c = next) {
        next = LIST_NEXT(c, link);
        if (c->phase == RECEIVING)
            receive(c);
        /* One with a deadline is new, or has begun a request. */
        if (c->phase == RECEIVING && c->timer.place == 0)
            hang_up(c);
    }
}

void connections_abort(struct connections *all)
{
    for (struct connection *c = LIST_FIRST(&all->open), *next; c; c = next) {
        next = LIST_NEXT(c, link);
        if (c->phase != WITH_THREAD && c->phase != READY)
            hang_up(c);
    }
}
