/* upgrade.h: how a master becomes the program that is now installed at its path. */
#pragma once

#include <limits.h>
#include <sys/types.h>

#include "base/slice.h"
#include "base/status.h"
#include "base/worker_stats.h"

struct program {
    char path[PATH_MAX]; /* Empty if it is unknown. */
};

/* Call it at the start: once a new program is installed, the answer names a deleted file. */
struct program upgrade_find_program(void);

/* What a master leaves to its successor. */
struct handover {
    int listener;
    size_t worker_count;
    pid_t workers[INSTANCE_WORKERS_MAX];
};

/* Returns only if the program would not start, and logs that. config_path may be NULL. */
void upgrade_attempt(const struct program *program, const char *config_path,
                     const struct handover *handover);

/* In the successor: reads the value of --inherit. Workers that have ended are left out. */
MUST_CHECK enum status upgrade_inherit(struct slice inheritance, struct error *error,
                                       struct handover *out);
