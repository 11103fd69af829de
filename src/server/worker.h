/* worker.h: a process that serves requests, forked by the master or started by a web server. */
#pragma once

#include "server/process.h"

#define WORKER_DRAIN_NS (10 * NS_PER_S)

/* Serves until it is told to stop or its segment is abandoned. It then finishes the requests that
 * it has, for up to WORKER_DRAIN_NS, and returns. process has been started. */
void worker_run(struct process *process);
