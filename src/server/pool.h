/* pool.h: a worker's handler threads, which run the steps that can block. Threads are started on
 * demand, and each has its own connections. Only the event loop calls these functions. */
#pragma once

#include <sys/queue.h>

#include "http/exchange.h"

/* From pool_submit until pool_collect, the exchange belongs to the pool. */
struct job {
    struct exchange exchange;
    uint64_t ticket;
    STAILQ_ENTRY(job) link;
};

STAILQ_HEAD(jobs, job);

struct pool *pool_new(void);

/* Waits for the threads. No job may be left. */
void pool_free(struct pool *pool);

/* Queues the job in the lane that its exchange names. False if that lane is full. */
MUST_CHECK bool pool_submit(struct pool *pool, struct job *job);

/* Sets threads to work on what has been submitted. Once per turn of the loop, so that a gather
 * gets all of that turn's items. */
void pool_flush(struct pool *pool, size_t max_threads);

/* Readable when there are jobs to collect. */
int pool_descriptor(const struct pool *pool);

/* Appends the jobs whose step has been run. */
void pool_collect(struct pool *pool, struct jobs *done);
