/* entry_parts.h: what the files behind entry_read share among themselves. */
#pragma once

#include "transfer/import/entry.h"

struct reading {
    struct task *task;
    const struct import_options *options;
    const struct source *source;
    const struct dialect *dialect;
    struct entry *entry;
};

/* Tidied as the dialect wants it; empty if the row has no such cell. */
struct slice reading_cell(const struct reading *r, enum column column);

/* Gives r->entry, whose other fields have been read, the row's short link, and makes a copy for
 * each custom link. r->entry is the first of ROW_ENTRIES_MAX. Returns how many are used. */
size_t reading_addresses(const struct reading *r);
