/* imports.h: how an import shows in the events. */
#pragma once

#include "store/events.h"

/* Once an import has created or updated more, webhooks are sent sums in place of its links. */
enum { IMPORT_LINKS_ANNOUNCED = 100 };

struct imported {
    int64_t after_change, last_change; /* The change numbers that the batch has taken. */
    int64_t created, updated;
    int64_t stored_before; /* The links that the import's earlier batches created or updated. */
};

/* Within the change that stores a batch. */
MUST_CHECK enum status imports_announce(struct task *task, struct imported batch);

/* The data of two events links.imported, as one. */
struct slice imports_merge(struct slice a, struct slice b, struct arena *arena);
