/* pace.h: how much an import writes in one change. Every other writer waits for that, so it takes
 * large batches only while it has the database to itself. */
#pragma once

#include <stdatomic.h>

#include "links/change.h"

/* The most that one batch takes of the source. */
struct import_batch {
    size_t rows, bytes;
};

/* All zeros is a pace that starts with large batches. */
struct pace {
    int64_t last_change;            /* That this import made; 0 before its first. */
    _Atomic int64_t small_until_ns; /* INT64_MAX keeps batches small throughout. */
};

/* Any thread may ask. */
struct import_batch pace_batch(const struct pace *pace, int64_t now_ns);

/* As change_run. Notices whether anyone but the link checker has written since the last call. */
MUST_CHECK enum status pace_run_change(struct task *task, struct pace *pace, change_work_fn *work,
                                       void *context);
