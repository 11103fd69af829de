/* instance.h: one Runnel on one host: the processes that share a segment, and its layout. */
#pragma once

#include "base/segment.h"
#include "base/task.h"
#include "config/settings.h"

enum { INSTANCE_WORKERS_MAX = 1024 };

/* What a worker last said of itself. One that has been silent for a second is gone. */
struct worker_report {
    _Atomic int64_t seen_ns;
    _Atomic int pid, connections, parked;
};

struct control {
    _Atomic int64_t reloads; /* Raised to have every process read the settings again. */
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

/* Its name among all hosts. */
struct slice instance_full_name(const struct instance *instance, struct arena *arena);

/* Whether settings ask for other sizes than the segment has. */
bool instance_needs_restart(const struct instance *instance, const struct settings *settings);

bool worker_report_is_current(const struct worker_report *report, int64_t now_ns);

struct census {
    int workers, connections, parked;
};

struct census instance_census(const struct instance *instance, int64_t now_ns);
