/* instance.h: one Runnel on one host: the processes that share a segment, and its layout. */
#pragma once

#include "base/segment.h"
#include "base/task.h"
#include "base/worker_stats.h"
#include "config/settings.h"

struct control {
    _Atomic int64_t reloads;       /* Raised to have every process read the settings again. */
    _Atomic uint64_t postponed;    /* As in the settings of the last process to do so. */
    _Atomic int64_t keeper_due_ns; /* By when the keeper will report again. */
    struct worker_report workers[INSTANCE_WORKERS_MAX];
};

struct instance {
    char name[96]; /* Of the segment, as for shm_open. */
    bool is_shared;
    struct segment *segment;
    struct control *control;
    struct shared shared;
};

MUST_CHECK enum status instance_open(const struct settings *settings, enum segment_mode mode,
                                     struct error *error, struct instance **out);
void instance_close(struct instance *instance); /* Accepts NULL. */

/* Whether the segment that settings ask for fits, in place of the one that there may be. */
MUST_CHECK enum status instance_check_room(const struct settings *settings, struct error *error);

/* Its name among all hosts. */
struct slice instance_full_name(const struct instance *instance, struct arena *arena);
