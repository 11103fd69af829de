/* export.h: everything out, from one snapshot and in constant memory. */
#pragma once

#include "base/task.h"

enum export_format {
    EXPORT_CSV,   /* The links that are not deleted, safe to open in a spreadsheet. */
    EXPORT_JSONL, /* The full backup. */
};

/* "csv", "jsonl", or nothing for CSV. */
MUST_CHECK enum status export_format_parse(struct slice name, struct error *error,
                                           enum export_format *out);

/* Takes the next part of the output. A failure ends the export. */
typedef enum status export_sink(struct task *task, struct slice text, void *context);

MUST_CHECK enum status export_all(struct task *task, enum export_format format, export_sink *sink,
                                  void *context);
