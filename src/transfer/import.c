#include "transfer/import.h"

#include "transfer/feed.h"
#include "transfer/restore.h"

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
    struct window window;
    struct slice start;
    struct source *source;

    TRY(run_begin(task, options, report, &run));
    TRY(window_open(file, task->arena, task->error, &window));
    TRY(window_view(&window, task->error, &start));
    if (!is_json(start))
        TRY(source_from_csv(&window, &options->map, task->arena, task->error, &source));
    else if (restore_recognises(start))
        return restore(run, &window, size_bytes);
    else
        source = source_from_kutt(&window, &options->map, task->arena);
    return feed_rows(run, source, &window.offset, size_bytes);
}
