/* pool.h: a worker's handler threads, which run the steps that can block, in the order that
 * scheduler.h gives. Threads are started on demand, and each has its own connections. Only the
 * event loop calls these functions. */
#pragma once

#include "server/scheduler.h"

struct pool *pool_new(void);

/* Waits for the threads. No job may be left. */
void pool_free(struct pool *pool);

/* From here until pool_collect, the exchange belongs to the pool. */
void pool_submit(struct pool *pool, struct job *job);

/* Sets threads to work on what has been submitted. Once per turn of the loop, so that a gather
 * gets all of that turn's items. */
void pool_flush(struct pool *pool, size_t database_threads);

/* Readable when there are jobs to collect. */
int pool_descriptor(const struct pool *pool);

/* Appends the jobs whose step has been run, or that were shed. */
void pool_collect(struct pool *pool, struct jobs *done);
