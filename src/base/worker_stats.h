/* worker_stats.h: each worker's statistics, in shared memory, and their sum. */
#pragma once

#include <stdbool.h>

#include "base/clock.h"

enum { INSTANCE_WORKERS_MAX = 1024 };

/* A worker's last report. One that has been silent for a second is gone. */
struct worker_report {
    _Atomic int64_t seen_ns;
    _Atomic int64_t reload; /* The number of the last reload that it applied. */
    _Atomic int pid, connections, parked;
};

bool worker_report_is_current(const struct worker_report *report, int64_t now_ns);

struct worker_stats {
    int workers, connections, parked;
    int64_t reload; /* The last that all of them have applied. */
};

/* Both read INSTANCE_WORKERS_MAX reports. */
struct worker_stats worker_stats_sum(const struct worker_report *reports, int64_t now_ns);
bool worker_stats_include(const struct worker_report *reports, int pid, int64_t now_ns);
