/* import.h: brings links in from another shortener, a spreadsheet or a backup.
 *
 * Links are written in batches, each a change of its own, so that others can write in between and
 * an import that was interrupted can simply be run again. Memory does not grow with the source.
 * A bad row is reported and passed over; a failure means that the rest could not be read or
 * written, and *report then tells what was done before. */
#pragma once

#include <stdio.h>

#include "links/caller.h"
#include "transfer/columns.h"
#include "transfer/date.h"
#include "transfer/report.h"

/* The most that one batch takes of the source. Every other writer waits while it is stored. */
struct import_batch {
    size_t rows, bytes;
};

#define IMPORT_LARGE_BATCH ((struct import_batch){ 2000, 400 << 10 })
#define IMPORT_SMALL_BATCH ((struct import_batch){ 40, 4 << 10 })

struct import_options {
    const struct caller *caller;
    struct import_batch batch;
    bool dry_run;
    bool sync;           /* Also take over the source's edits and new clicks. */
    bool verify;         /* Only compare. */
    struct slice owner;  /* Of every link. Empty: as the source says, or nobody. */
    struct slice domain; /* For rows that name none. Empty: the default one. */
    enum date_order date_order;
    struct column_map map;
};

/* CSV, Kutt's JSON or a backup, told apart by their content. size_bytes may be 0 for unknown. */
MUST_CHECK enum status import_file(struct task *task, const struct import_options *options,
                                   FILE *file, int64_t size_bytes, struct report *report);

/* The database that settings name, read in one snapshot. prefix may be empty. */
MUST_CHECK enum status import_yourls(struct task *task, const struct import_options *options,
                                     const struct settings *settings, struct slice prefix,
                                     struct report *report);
