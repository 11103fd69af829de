#include "transfer/import/import.h"

#include "transfer/backup/restore.h"
#include "transfer/import/pipeline.h"

/* A title such as "[draft] Links" starts with a bracket too. */
static bool is_json(struct slice text)
{
    text = slice_trim(text);
    if (text.len < 2 || !slice_has(SLICE("{["), text.ptr[0]))
        return false;
    return slice_has(text.ptr[0] == '{' ? SLICE("\"}") : SLICE("{]"),
                     slice_trim(slice_skip(text, 1)).ptr[0]);
}

enum status import_file(struct task *task, const struct import_options *options, FILE *file,
                        int64_t size_bytes, struct report *report)
{
    struct run *run;
    struct read_buffer input;
    struct slice start;
    struct source *source;

    TRY(run_begin(task, options, report, &run));
    TRY(read_buffer_open(file, task->arena, task->error, &input));
    TRY(read_buffer_peek(&input, task->error, &start));
    if (!is_json(start))
        TRY(source_from_csv(&input, &options->map, task->arena, task->error, &source));
    else if (restore_recognises(start))
        return restore(run, &input, size_bytes);
    else
        source = source_from_kutt(&input, &options->map, task->arena);
    return pipeline_run_rows(run, source, &input.offset, size_bytes);
}
