#include "server/scheduler.h"

#include <sys/param.h>

#include "links/change.h"

enum { KEPT_THREADS = 2, QUEUE_MAX_BYTES = 32 << 20 };

static const struct {
    enum thread_group group;
    size_t queue_max;
    size_t gather_cost_max;
} lanes[LANE_COUNT] = {
    [LANE_CACHE] = { GROUP_CACHE, 8192, SIZE_MAX },
    [LANE_PASSWORD] = { GROUP_PASSWORD, 256, 0 },
    [LANE_LOOKUP] = { GROUP_DATABASE, 8192, 0 },
    [LANE_COMMIT] = { GROUP_DATABASE, 4096, CHANGE_COST_MAX },
    [LANE_API] = { GROUP_DATABASE, 1024, 0 },
    [LANE_SLOW] = { GROUP_DATABASE, 64, 0 },
};

void scheduler_init(struct scheduler *scheduler)
{
    for (enum lane lane = 0; lane < LANE_COUNT; lane++)
        fair_queue_init(&scheduler->queues[lane]);
}

void scheduler_add(struct scheduler *scheduler, struct job *job, struct jobs *shed)
{
    const enum lane lane = job->exchange.next.lane;
    struct fair_queue *queue = &scheduler->queues[lane];

    job->arrival = scheduler->arrivals++;
    job->is_shed = false;
    fair_queue_add(queue, &job->item);
    while (queue->count > lanes[lane].queue_max || queue->bytes > QUEUE_MAX_BYTES) {
        struct job *surplus = (struct job *)fair_queue_greediest(queue, job->item.client);

        fair_queue_remove(queue, &surplus->item);
        surplus->is_shed = true;
        STAILQ_INSERT_TAIL(shed, surplus, link);
    }
}

static bool uses_shared_threads(enum lane lane)
{
    return lane == LANE_LOOKUP || lane == LANE_API || lane == LANE_SLOW;
}

static size_t all_but_one_shared(const struct scheduler *scheduler)
{
    return MAX(scheduler->database_threads - KEPT_THREADS - 1, 1);
}

/* A gather runs alone, so that its batches are full. */
static bool has_thread(const struct scheduler *scheduler, enum lane lane)
{
    const size_t *busy = scheduler->busy;
    const size_t shared_busy = busy[LANE_API] + busy[LANE_SLOW] + MAX(busy[LANE_LOOKUP], 1) - 1;

    if (!uses_shared_threads(lane) || (lane == LANE_LOOKUP && busy[lane] == 0))
        return busy[lane] == 0;
    return shared_busy + KEPT_THREADS < scheduler->database_threads &&
           (lane != LANE_SLOW || busy[lane] < all_but_one_shared(scheduler));
}

struct candidacy {
    const struct scheduler *scheduler;
    enum lane lane;
};

/* Half of a client's share may be slow work, which leaves it a thread for the rest. */
static bool is_within_share(uint64_t client, const void *context)
{
    const struct candidacy *candidacy = context;
    const size_t share = all_but_one_shared(candidacy->scheduler);
    size_t held = 0, slow = 0;

    if (!uses_shared_threads(candidacy->lane))
        return true;
    for (const struct work *work = LIST_FIRST(&candidacy->scheduler->running); work;
         work = LIST_NEXT(work, link)) {
        held += work->client == client && uses_shared_threads(work->lane);
        slow += work->client == client && work->lane == LANE_SLOW;
    }
    return held < share && (candidacy->lane != LANE_SLOW || slow < (share + 1) / 2);
}

static struct job *next_in_lane(const struct scheduler *scheduler, enum lane lane)
{
    return (struct job *)fair_queue_next(&scheduler->queues[lane], is_within_share,
                                         &(struct candidacy){ scheduler, lane });
}

/* Lanes go in the order of their enum, except that the last two, the keys', go by age. */
static struct job *next_job(const struct scheduler *scheduler, enum thread_group group)
{
    struct job *best = NULL;

    for (enum lane lane = LANE_CACHE; lane < LANE_COUNT && !(best && lane <= LANE_API); lane++) {
        struct job *job = lanes[lane].group == group && has_thread(scheduler, lane)
                              ? next_in_lane(scheduler, lane)
                              : NULL;
        if (job && (!best || job->arrival < best->arrival))
            best = job;
    }
    return best;
}

bool scheduler_has_work(const struct scheduler *scheduler, enum thread_group group)
{
    return next_job(scheduler, group) != NULL;
}

static bool joins_gather(const struct work *work, const struct job *job, size_t cost)
{
    gather_fn *gather = work->jobs[0]->exchange.next.gather;

    return job && gather && job->exchange.next.gather == gather && work->count < GATHER_MAX &&
           cost + job->exchange.next.cost <= lanes[work->lane].gather_cost_max;
}

bool scheduler_take(struct scheduler *scheduler, enum thread_group group, struct work *work)
{
    struct job *job = next_job(scheduler, group);
    size_t cost = 0;

    if (!job)
        return false;
    work->lane = job->exchange.next.lane;
    work->client = job->item.client;
    work->count = 0;
    do {
        work->jobs[work->count++] = job;
        cost += job->exchange.next.cost;
        fair_queue_remove(&scheduler->queues[work->lane], &job->item);
        fair_queue_end_turn(&scheduler->queues[work->lane], job->item.client);
        job = next_in_lane(scheduler, work->lane);
    } while (joins_gather(work, job, cost));
    scheduler->busy[work->lane]++;
    LIST_INSERT_HEAD(&scheduler->running, work, link);
    return true;
}

void scheduler_finish(struct scheduler *scheduler, struct work *work)
{
    LIST_REMOVE(work, link);
    scheduler->busy[work->lane]--;

    /* Those who came while it ran go first. */
    fair_queue_end_turn(&scheduler->queues[work->lane], work->client);
}
