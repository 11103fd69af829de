/* batch_writer.h: compares a batch of entries with what is stored, and writes what is new. */
#pragma once

#include "transfer/import/entry.h"
#include "transfer/import/pace.h"

/* What one batch passes on to the next. */
struct batch_memory {
    bool expects_new; /* The last held nothing but new links. False at first. */
    int64_t stored;   /* The links that have been created or edited so far. */

    /* For the origins of new links: the import's own time, until it meets a link of its source. */
    int64_t first_import_ms;
};

/* Gives each entry that is still open its outcome, in one change. No two may share a key. */
MUST_CHECK enum status batch_writer_write(struct task *task, const struct import_options *options,
                                          struct pace *pace, struct batch_memory *memory,
                                          struct entry *entries, size_t count);
