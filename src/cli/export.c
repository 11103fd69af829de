/* export.c: the command that writes a CSV file or a backup. */
#include "transfer/export.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "cli/command.h"

static enum status cannot_write(struct task *task)
{
    return error_set(task->error, ST_UNAVAILABLE, "cannot write the export: %s", strerror(errno));
}

static enum status write_part(struct task *task, struct slice text, void *file)
{
    return fwrite(text.ptr, 1, text.len, file) == text.len ? ST_OK : cannot_write(task);
}

static enum status to_stream(struct task *task, enum export_format format, FILE *file)
{
    TRY(export_all(task, format, write_part, file));
    return fflush(file) == 0 ? ST_OK : cannot_write(task);
}

/* Yesterday's backup is replaced only by one that is complete and on the disk. */
static enum status to_file(struct task *task, enum export_format format, const char *path)
{
    char *draft = (char *)text_format(task->arena, "%s.XXXXXX", path).ptr;
    struct stat present;

    if (lstat(path, &present) == 0 && !S_ISREG(present.st_mode))
        return error_set(task->error, ST_INVALID,
                         "%s is not a plain file: redirect standard output to it instead", path);

    int descriptor = mkostemp(draft, O_CLOEXEC);
    if (descriptor < 0)
        return error_set(task->error, ST_INVALID, "cannot create %s: %s", path, strerror(errno));

    FILE *file = fdopen(descriptor, "w");
    INSIST(file != NULL);
    enum status status = to_stream(task, format, file);
    if (status == ST_OK && (fsync(descriptor) != 0 || rename(draft, path) != 0))
        status = cannot_write(task);
    if (status != ST_OK)
        unlink(draft);
    fclose(file);
    return status;
}

static enum status run_export(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    struct slice path = invocation->operands.count > 0 ? invocation->operands.items[0] : SLICE("-");
    struct slice name = command_value(invocation, "format");
    enum export_format format;

    if (name.len == 0 && slice_ends(text_lower(task->arena, path), SLICE(".jsonl")))
        name = SLICE("jsonl");
    else if (name.len == 0 && !slice_is(path, "-") &&
             !slice_ends(text_lower(task->arena, path), SLICE(".csv")))
        return error_set(task->error, ST_INVALID,
                         "name the file .csv or .jsonl, or choose with --format");
    TRY(export_format_parse(name, task->error, &format));
    return slice_is(path, "-") ? to_stream(task, format, stdout)
                               : to_file(task, format, arena_copy(task->arena, path).ptr);
}

const struct command export_command = {
    .name = "export",
    .operands = "[FILE]",
    .summary = "Write the links as CSV, or a full backup, to FILE or to standard output.",
    .flags = {
        { "format", "FORMAT",
          "csv, or jsonl for the backup. By default as FILE ends, or csv." },
    },
    .needs = NEEDS_SCHEMA,
    .run = run_export,
};
