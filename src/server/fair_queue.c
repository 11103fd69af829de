#include "server/fair_queue.h"

#include <stdlib.h>

#include "base/arena.h"

struct fair_flow {
    uint64_t client;
    size_t held[FAIR_MEASURES];
    TAILQ_HEAD(fair_items, fair_item) items;
    TAILQ_ENTRY(fair_flow) turn;
    LIST_ENTRY(fair_flow) chain;
};

void fair_queue_init(struct fair_queue *queue)
{
    TAILQ_INIT(&queue->turns);
}

static struct fair_flow *flow_of(const struct fair_queue *queue, uint64_t client)
{
    struct fair_flow *flow = LIST_FIRST(&queue->by_client[client % FAIR_QUEUE_CHAINS]);

    while (flow && flow->client != client)
        flow = LIST_NEXT(flow, chain);
    return flow;
}

static void count_in(size_t held[static FAIR_MEASURES], const struct fair_item *item)
{
    held[FAIR_ITEMS]++;
    held[FAIR_BYTES] += item->bytes;
}

static void count_out(size_t held[static FAIR_MEASURES], const struct fair_item *item)
{
    held[FAIR_ITEMS]--;
    held[FAIR_BYTES] -= item->bytes;
}

void fair_queue_add(struct fair_queue *queue, struct fair_item *item)
{
    struct fair_flow *flow = flow_of(queue, item->client);

    if (!flow) {
        flow = heap_zeroed(sizeof *flow);
        flow->client = item->client;
        TAILQ_INIT(&flow->items);
        TAILQ_INSERT_TAIL(&queue->turns, flow, turn);
        LIST_INSERT_HEAD(&queue->by_client[item->client % FAIR_QUEUE_CHAINS], flow, chain);
    }
    TAILQ_INSERT_TAIL(&flow->items, item, link);
    count_in(flow->held, item);
    count_in(queue->held, item);
}

void fair_queue_remove(struct fair_queue *queue, struct fair_item *item)
{
    struct fair_flow *flow = flow_of(queue, item->client);

    TAILQ_REMOVE(&flow->items, item, link);
    count_out(flow->held, item);
    count_out(queue->held, item);
    if (TAILQ_EMPTY(&flow->items)) {
        TAILQ_REMOVE(&queue->turns, flow, turn);
        LIST_REMOVE(flow, chain);
        free(flow);
    }
}

struct fair_item *fair_queue_next(const struct fair_queue *queue,
                                  bool (*may_go)(uint64_t client, const void *context),
                                  const void *context)
{
    const struct fair_flow *flow = TAILQ_FIRST(&queue->turns);

    while (flow && !may_go(flow->client, context))
        flow = TAILQ_NEXT(flow, turn);
    return flow ? TAILQ_FIRST(&flow->items) : NULL;
}

void fair_queue_end_turn(struct fair_queue *queue, uint64_t client)
{
    struct fair_flow *flow = flow_of(queue, client);

    if (flow) {
        TAILQ_REMOVE(&queue->turns, flow, turn);
        TAILQ_INSERT_TAIL(&queue->turns, flow, turn);
    }
}

struct fair_item *fair_queue_greediest(const struct fair_queue *queue, enum fair_measure measure)
{
    const struct fair_flow *most = TAILQ_FIRST(&queue->turns);

    /* In a tie the later loses, so that those who have waited keep their places. */
    for (const struct fair_flow *flow = most; flow; flow = TAILQ_NEXT(flow, turn))
        if (flow->held[measure] >= most->held[measure])
            most = flow;
    return TAILQ_LAST(&most->items, fair_items);
}
