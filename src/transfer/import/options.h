/* options.h: what the caller of an import may choose. */
#pragma once

#include "links/caller.h"
#include "transfer/formats/columns.h"
#include "transfer/formats/date.h"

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
