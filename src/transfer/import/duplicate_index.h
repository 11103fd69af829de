/* duplicate_index.h: the links that one import has come across, so that it notices a code's second
 * use. All but a fixed 4 MiB is kept in a temporary file, at 32 bytes a link. */
#pragma once

#include "base/task.h"

struct duplicate_index;

struct first_use {
    int64_t line;
    uint32_t target_digest;
};

/* The task's arena owns *out. */
MUST_CHECK enum status duplicate_index_open(struct task *task, struct duplicate_index **out);

/* ST_NOT_FOUND if it has not been added. */
MUST_CHECK enum status duplicate_index_find(struct task *task, struct duplicate_index *duplicates,
                                            struct hash key, struct first_use *out);

MUST_CHECK enum status duplicate_index_add(struct task *task, struct duplicate_index *duplicates,
                                           struct hash key, struct first_use first_use);
