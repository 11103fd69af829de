/* master.h: the process that keeps the workers alive, and never reads a request.
 *
 * It replaces a worker that dies, or whose event loop stands still for some seconds.
 *
 * SIGTERM, SIGINT  the workers finish their requests, then all exit
 * SIGHUP           every process applies new settings, if they are sound
 * SIGUSR2          becomes the program now installed at the same path, if that can start; the pid
 *                  and the socket stay, and new workers take over as the old ones leave */
#pragma once

#include "server/process.h"

/* Opens the socket, or takes over what inheritance names if that is not empty, and serves until it
 * is told to stop. Returns in each worker too. */
MUST_CHECK enum status master_run(struct process *process, struct slice inheritance,
                                  struct error *error);
