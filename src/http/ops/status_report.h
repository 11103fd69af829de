/* status_report.h: the state of this instance, which /metrics, /readyz and `runnel status` each
 * present. It is read from shared memory alone, so it can be had while every back end is down. */
#pragma once

#include "base/json.h"
#include "base/task.h"

enum readiness {
    READINESS_STARTING, /* It can answer for no link. */
    READINESS_DEGRADED, /* Its answers are right, but may be slow, or 503. */
    READINESS_READY,
};

/* Adds "status" and "reason" to report. They name no server, and take no time to find. */
enum readiness status_report_readiness(const struct task *task, json_object *report);

/* Those and all the rest, as docs/reference/metrics.md lists them. Reads some megabytes. */
json_object *status_report_build(const struct task *task);
