/* bucket.h: the arithmetic of one leaky bucket.
 *
 * A bucket's level is held as its backlog: the time that it needs to run empty. Each request adds
 * one drip to that, and the passing of time is the leak, so nothing has to be scheduled. */
#pragma once

#include "config/limits.h"

enum pour_kind {
    POUR_ADD,   /* Adds the volume, if it fits. */
    POUR_TRIAL, /* Says whether it would. A volume of 0 just reads the level. */
    POUR_UNDO,  /* Takes the volume out again. */
    POUR_SET,   /* Makes the volume the backlog. */
};

struct pour {
    enum pour_kind kind;
    int64_t volume_ns;  /* At most the capacity. */
    bool must_not_wait; /* Refuse what would have to wait its turn. */
};

struct pour_result {
    bool is_refused;
    int64_t wait_ns;    /* Until its turn or, if refused, until it would be accepted. */
    int64_t backlog_ns; /* Afterwards. */
};

struct pour_result bucket_pour(const struct bucket_shape *shape, int64_t backlog_ns,
                               struct pour pour);

static inline int64_t bucket_backlog(int64_t empty_at_ns, int64_t now_ns)
{
    return empty_at_ns > now_ns ? empty_at_ns - now_ns : 0;
}

/* In requests, rounded up, and at most the capacity. */
int64_t bucket_level(const struct bucket_shape *shape, int64_t backlog_ns);

/* The backlog that keeps a bucket's level when its rate has changed. */
int64_t bucket_rescale(const struct bucket_shape *shape, int64_t backlog_ns, double old_drip_ns);
