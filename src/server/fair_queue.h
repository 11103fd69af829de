/* fair_queue.h: a queue in which clients take turns, so that how long one waits depends on how many
 * others there are, and not on how much they have asked for. It takes no lock. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/queue.h>

/* A part of whatever is queued. */
struct fair_item {
    uint64_t client; /* A keyed hash. */
    size_t bytes;    /* Of the memory that it holds. */
    TAILQ_ENTRY(fair_item) link;
};

enum { FAIR_QUEUE_CHAINS = 512 };

enum fair_measure { FAIR_ITEMS, FAIR_BYTES, FAIR_MEASURES };

struct fair_queue {
    TAILQ_HEAD(, fair_flow) turns; /* One flow for each client that has items. */
    LIST_HEAD(, fair_flow) by_client[FAIR_QUEUE_CHAINS];
    size_t held[FAIR_MEASURES];
};

/* queue is zeroed. It holds no memory while it is empty. */
void fair_queue_init(struct fair_queue *queue);

void fair_queue_add(struct fair_queue *queue, struct fair_item *item);
void fair_queue_remove(struct fair_queue *queue, struct fair_item *item);

/* The oldest item of the first client in turn that may_go accepts; NULL if there is none. */
struct fair_item *fair_queue_next(const struct fair_queue *queue,
                                  bool (*may_go)(uint64_t client, const void *context),
                                  const void *context);

/* Sends a client that has had its turn behind all the others. */
void fair_queue_end_turn(struct fair_queue *queue, uint64_t client);

/* The newest item of the client that holds the most. The queue is not empty. */
struct fair_item *fair_queue_greediest(const struct fair_queue *queue, enum fair_measure measure);
