#include "server/pool.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <time.h>
#include <unistd.h>

#include "cache/cache.h"
#include "http/dispatch.h"
#include "store/migrate.h"

enum { THREADS_MAX = 64, GATHER_MAX = 256, IDLE_S = 60, SLOW_PATIENCE_MS = 60000 };

static const size_t queue_limits[LANE_COUNT] = {
    [LANE_CACHE] = 8192, [LANE_LOOKUP] = 8192, [LANE_COMMIT] = 4096,
    [LANE_API] = 1024,   [LANE_SLOW] = 64,
};

struct pool {
    int wake_fd;
    uint64_t tickets;
    struct jobs submitted; /* The loop's own, until the flush. */
    _Atomic size_t waiting[LANE_COUNT];

    pthread_mutex_t mutex; /* Guards the rest. */
    pthread_cond_t work_arrived;
    struct jobs queues[LANE_COUNT], done;
    size_t busy[LANE_COUNT];
    pthread_t threads[THREADS_MAX];
    size_t thread_count, idle_count, max_threads;
    bool stopping;
};

struct handler {
    struct db *db;
    struct cache *cache;
    struct arena arena;
};

struct pool *pool_new(void)
{
    struct pool *pool = heap_zeroed(sizeof *pool);

    pool->wake_fd = eventfd(0, EFD_NONBLOCK | EFD_CLOEXEC);
    INSIST(pool->wake_fd >= 0);
    pthread_mutex_init(&pool->mutex, NULL);
    pthread_cond_init(&pool->work_arrived, NULL);
    STAILQ_INIT(&pool->submitted);
    STAILQ_INIT(&pool->done);
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        STAILQ_INIT(&pool->queues[lane]);
    return pool;
}

/* One thread is kept for memcached, so a hung MariaDB delays no cached link, and one more for
 * visitors, whatever callers ask of the API. A gather runs alone, so that its batches are full. */
static bool has_room(const struct pool *pool, enum lane lane)
{
    const size_t *busy = pool->busy, threads = pool->max_threads;
    const size_t for_callers = busy[LANE_COMMIT] + busy[LANE_API] + busy[LANE_SLOW];

    if (lane == LANE_CACHE)
        return busy[lane] == 0;
    if (for_callers + busy[LANE_LOOKUP] + 1 >= threads)
        return false;
    if (lane == LANE_LOOKUP)
        return true;
    if (for_callers + 2 >= threads)
        return false;
    return lane == LANE_API || busy[lane] < (lane == LANE_SLOW ? (threads - 1) / 2 : 1);
}

/* The lane with room whose first job has waited longest; LANE_LOOP if there is none. */
static enum lane next_lane(const struct pool *pool)
{
    enum lane best = LANE_LOOP;

    for (enum lane lane = LANE_CACHE; lane < LANE_COUNT; lane++) {
        const struct job *first = STAILQ_FIRST(&pool->queues[lane]);
        if (first && has_room(pool, lane) &&
            (best == LANE_LOOP || first->ticket < STAILQ_FIRST(&pool->queues[best])->ticket))
            best = lane;
    }
    return best;
}

static size_t take(struct pool *pool, enum lane lane, struct job **jobs)
{
    struct jobs *queue = &pool->queues[lane];
    gather_fn *gather = STAILQ_FIRST(queue)->exchange.next.gather;
    size_t count = 0;

    do {
        jobs[count++] = STAILQ_FIRST(queue);
        STAILQ_REMOVE_HEAD(queue, link);
    } while (gather && count < GATHER_MAX && !STAILQ_EMPTY(queue) &&
             STAILQ_FIRST(queue)->exchange.next.gather == gather);
    pool->waiting[lane] -= count;
    pool->busy[lane]++;
    return count;
}

static void lend(struct handler *handler, enum lane lane, struct task *task)
{
    if (!handler->db) {
        handler->db = db_new_checked(store_check_schema);
        handler->cache = cache_new();
    }
    db_set_patience(handler->db, lane == LANE_SLOW ? SLOW_PATIENCE_MS : 0);
    task->db = handler->db;
    task->cache = handler->cache;
    task->now = clock_now();
}

static void disconnect(struct handler *handler)
{
    db_free(handler->db);
    cache_free(handler->cache);
    arena_free(&handler->arena);
    *handler = (struct handler){ 0 };
}

static void run_step(struct handler *handler, enum lane lane, struct exchange *x)
{
    lend(handler, lane, &x->task);
    dispatch_step(x);
    x->task.db = NULL;
    x->task.cache = NULL;
}

static void run_gather(struct handler *handler, enum lane lane, struct job **jobs, size_t count)
{
    struct task task = jobs[count - 1]->exchange.task;
    gather_fn *gather = jobs[0]->exchange.next.gather;
    void *items[GATHER_MAX];
    struct error error = { 0 };

    for (size_t i = 0; i < count; i++) {
        struct exchange *x = &jobs[i]->exchange;
        items[i] = x->next.item;
        exchange_move(x, LANE_LOOP, x->next.step);
    }
    lend(handler, lane, &task);
    task.arena = &handler->arena;
    task.error = &error;
    gather(&task, items, count);
    arena_reset(&handler->arena);
}

static void *handle_jobs(void *context);

/* Expects the mutex held. Each thread that takes work calls this in turn. */
static void recruit(struct pool *pool)
{
    if (next_lane(pool) == LANE_LOOP)
        return;
    if (pool->idle_count > 0)
        pthread_cond_signal(&pool->work_arrived);
    else if (pool->thread_count < pool->max_threads &&
             pthread_create(&pool->threads[pool->thread_count], NULL, handle_jobs, pool) == 0)
        pool->thread_count++;
}

/* Expects the mutex held, and releases it meanwhile. */
static void work_in(struct pool *pool, struct handler *handler, enum lane lane)
{
    struct job *jobs[GATHER_MAX];
    const size_t count = take(pool, lane, jobs);

    recruit(pool);
    pthread_mutex_unlock(&pool->mutex);
    if (jobs[0]->exchange.next.gather)
        run_gather(handler, lane, jobs, count);
    else
        run_step(handler, lane, &jobs[0]->exchange);

    pthread_mutex_lock(&pool->mutex);
    const bool loop_knows = !STAILQ_EMPTY(&pool->done);
    pool->busy[lane]--;
    for (size_t i = 0; i < count; i++)
        STAILQ_INSERT_TAIL(&pool->done, jobs[i], link);
    if (!loop_knows) {
        /* As good as idle: the loop's answer to this must not start another thread. */
        pool->idle_count++;
        pthread_mutex_unlock(&pool->mutex);
        eventfd_write(pool->wake_fd, 1);
        pthread_mutex_lock(&pool->mutex);
        pool->idle_count--;
    }
}

/* Expects the mutex held. MariaDB allows few connections, so an idle thread gives its own back. */
static void rest(struct pool *pool, struct handler *handler)
{
    const struct timespec until = { .tv_sec = clock_ns() / NS_PER_S + IDLE_S };

    pool->idle_count++;
    int outcome =
        pthread_cond_clockwait(&pool->work_arrived, &pool->mutex, CLOCK_MONOTONIC, &until);
    pool->idle_count--;
    if (outcome == ETIMEDOUT) {
        pthread_mutex_unlock(&pool->mutex);
        disconnect(handler);
        pthread_mutex_lock(&pool->mutex);
    }
}

static void *handle_jobs(void *context)
{
    struct pool *pool = context;
    struct handler handler = { 0 };

    pthread_mutex_lock(&pool->mutex);
    while (!pool->stopping) {
        enum lane lane = next_lane(pool);
        if (lane != LANE_LOOP)
            work_in(pool, &handler, lane);
        else
            rest(pool, &handler);
    }
    pthread_mutex_unlock(&pool->mutex);
    disconnect(&handler);
    return NULL;
}

bool pool_submit(struct pool *pool, struct job *job)
{
    const enum lane lane = job->exchange.next.lane;

    if (pool->waiting[lane] >= queue_limits[lane])
        return false;
    pool->waiting[lane]++;
    job->ticket = pool->tickets++;
    STAILQ_INSERT_TAIL(&pool->submitted, job, link);
    return true;
}

void pool_flush(struct pool *pool, size_t max_threads)
{
    if (STAILQ_EMPTY(&pool->submitted))
        return;

    pthread_mutex_lock(&pool->mutex);
    pool->max_threads = max_threads < THREADS_MAX ? max_threads : THREADS_MAX;
    for (struct job *job; (job = STAILQ_FIRST(&pool->submitted));) {
        STAILQ_REMOVE_HEAD(&pool->submitted, link);
        STAILQ_INSERT_TAIL(&pool->queues[job->exchange.next.lane], job, link);
    }
    recruit(pool);
    pthread_mutex_unlock(&pool->mutex);
}

int pool_descriptor(const struct pool *pool)
{
    return pool->wake_fd;
}

void pool_collect(struct pool *pool, struct jobs *done)
{
    eventfd_t ignored;

    eventfd_read(pool->wake_fd, &ignored);
    pthread_mutex_lock(&pool->mutex);
    STAILQ_CONCAT(done, &pool->done);
    pthread_mutex_unlock(&pool->mutex);
}

void pool_free(struct pool *pool)
{
    pthread_mutex_lock(&pool->mutex);
    pool->stopping = true;
    pthread_cond_broadcast(&pool->work_arrived);
    pthread_mutex_unlock(&pool->mutex);
    for (size_t i = 0; i < pool->thread_count; i++)
        pthread_join(pool->threads[i], NULL);
    close(pool->wake_fd);
    free(pool);
}
