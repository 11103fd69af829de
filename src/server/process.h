/* process.h: what the master and a worker both have, and how each takes up new settings. */
#pragma once

#include <signal.h>

#include "server/instance.h"

struct process {
    int listener;
    const char *config_path;         /* May be NULL. */
    const struct settings *settings; /* Held. */
    struct instance *instance;
    int64_t reload_seen, reload_taken; /* They differ after one that was refused. */
};

/* Sets the process up to serve: limits, the log, the user, and the instance's shared memory. A
 * schema that it cannot serve is an error; a MariaDB that it cannot reach is not. Blocks the
 * signals of process_signals. */
MUST_CHECK enum status process_prepare(struct process *process, struct error *error);

/* Its first two steps: the process itself, and then its shared memory. */
MUST_CHECK enum status process_set_up(struct process *process, struct error *error);
MUST_CHECK enum status process_attach(struct process *process, struct error *error);

/* The same test of the schema by itself. */
MUST_CHECK enum status process_check_schema(const struct settings *settings,
                                            const struct shared *shared, struct error *error);

sigset_t process_signals(void);

/* Asks every process of the instance to reload, if the settings are sound. */
void process_request_reload(struct process *process);

/* True if a reload was asked for, and process->settings are new. */
bool process_reload(struct process *process);

void process_release(struct process *process);
