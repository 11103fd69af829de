/* seen.h: the links that one import has come across, so that it notices a code's second use.
 * All but a fixed 4 MiB is kept in a temporary file, at 32 bytes a link. */
#pragma once

#include "base/task.h"

struct seen;

struct sighting {
    int64_t line;
    uint32_t target_digest;
};

/* The task's arena owns *out. */
MUST_CHECK enum status seen_open(struct task *task, struct seen **out);

/* ST_NOT_FOUND if it has not been added. */
MUST_CHECK enum status seen_find(struct task *task, struct seen *seen, struct hash key,
                                 struct sighting *out);

MUST_CHECK enum status seen_add(struct task *task, struct seen *seen, struct hash key,
                                struct sighting sighting);
