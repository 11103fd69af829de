/* task.h: what one piece of work has at hand, be it a request, a command or a keeper's round. */
#pragma once

#include "base/arena.h"
#include "base/clock.h"
#include "base/hash.h"
#include "base/status.h"

/* The parts of the instance's shared memory, as this process maps them. Each belongs to the
 * module that defines its type. None has a lock, and all zeros is its empty state, so a process
 * that is killed or frozen at any instruction holds up no other. */
struct shared {
    struct hash secret; /* Random, and the key of every table's hash. */
    struct worker_report *workers;
    struct metrics *metrics;
    struct breakers *breakers;
    struct view *view;
    struct hot *hot;
    struct filter *filter;
    struct bucket_table *buckets;
    struct visit_buffer *visits;
};

struct task {
    const struct settings *settings;
    const struct shared *shared;
    struct db *db;       /* This thread's connections. Both are NULL on the event loop, */
    struct cache *cache; /* which must not wait. */
    struct arena *arena;
    struct moment now;
    struct error *error; /* Why the last call that was given this task failed. */
};
