#include "base/log.h"

#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/rfc3339.h"
#include "base/text.h"

/* Longer values are cut, which keeps a line within one atomic write to a pipe. */
enum { VALUE_MAX_BYTES = 500 };

static _Atomic enum log_sink chosen_sink;

void log_send_to(enum log_sink sink)
{
    if (sink == LOG_TO_SYSLOG)
        openlog("runnel", LOG_PID, LOG_DAEMON);
    chosen_sink = sink;
}

static void add_value(struct text *line, struct slice value)
{
    bool quoted = value.len == 0 || slice_has(value, ' ') || slice_has(value, '=');

    text_str(line, quoted ? "\"" : "");
    for (size_t i = 0; i < value.len; i++) {
        unsigned char byte = (unsigned char)value.ptr[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            text_printf(line, "\\x%02x", byte);
        else
            text_char(line, (char)byte);
    }
    text_str(line, quoted ? "\"" : "");
}

void log_write(int priority, const char *event, const struct log_field *fields)
{
    const enum log_sink chosen = chosen_sink;
    const enum log_sink sink =
        chosen == LOG_TO_NOWHERE && priority == LOG_CRIT ? LOG_TO_STDERR : chosen;
    const char *level = priority <= LOG_ERR ? "error" : priority == LOG_INFO ? "info" : "warning";
    struct arena arena = { 0 };
    struct text line = text_in(&arena);

    if (sink == LOG_TO_STDERR)
        text_printf(&line, "time=%s pid=%d ", rfc3339_format(clock_now().unix_ms).text, getpid());
    text_printf(&line, "level=%s event=%s", level, event);
    for (const struct log_field *field = fields; field->name; field++) {
        text_printf(&line, " %s=", field->name);
        if (field->is_number)
            text_int(&line, field->number);
        else
            add_value(&line, slice_head(field->text, VALUE_MAX_BYTES));
    }
    text_char(&line, '\n');

    if (sink == LOG_TO_STDERR)
        fputs(text_slice(&line).ptr, stderr);
    else if (sink == LOG_TO_SYSLOG)
        syslog(priority, "%s", text_slice(&line).ptr);
    arena_free(&arena);
}
