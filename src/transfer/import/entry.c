#include "transfer/import/entry.h"

#include "links/code.h"
#include "links/target.h"

enum status entry_check_code(struct task *task, struct slice code)
{
    if (code.len > CODE_MAX_BYTES)
        return error_set(task->error, ST_INVALID, "the code is longer than %d bytes",
                         CODE_MAX_BYTES);
    if (!code_is_well_formed(code))
        return error_set(task->error, ST_INVALID,
                         "no request can reach the code '%.*s': it is empty, or has a control "
                         "character, a double slash or a segment of dots",
                         SLICE_ARG(code));
    if (code_is_reserved(code))
        return error_set(task->error, ST_INVALID,
                         "the code '%.*s' would be hidden by a name that Runnel reserves: give it "
                         "another, or redirect it in the web server",
                         SLICE_ARG(code));
    return ST_OK;
}

enum status entry_read_target(struct task *task, struct slice raw, struct entry *entry)
{
    struct url url;

    TRY(url_parse(raw, task->arena, task->error, &url));
    if (target_scheme_is_dangerous(url.scheme))
        return error_set(task->error, ST_INVALID, "no link may have the scheme %.*s",
                         SLICE_ARG(url.scheme));
    entry->link.target = url.text;
    if (settings_block_target(task->settings, url.text))
        entry_warn(task, entry, "its target is in blocked_hosts, so it answers 404");
    return ST_OK;
}

void entry_warn(struct task *task, struct entry *entry, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    entry->warning = text_format(task->arena, "%.*s%s%s", SLICE_ARG(entry->warning),
                                 entry->warning.len > 0 ? "; " : "",
                                 report_sentence(task->arena, format, values).ptr);
    va_end(values);
}

void entry_conclude(struct task *task, struct entry *entry, enum outcome outcome,
                    const char *format, ...)
{
    va_list values;

    va_start(values, format);
    entry->outcome = outcome;
    entry->message = report_sentence(task->arena, format, values);
    va_end(values);
}

void entry_reject(struct task *task, struct entry *entry)
{
    entry_conclude(task, entry, OUTCOME_REJECTED, "%s", task->error->detail);
}
