#include "base/log.h"

#include <errno.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "base/rfc3339.h"
#include "base/text.h"

/* Values are cut at this, escapes included, so that several lines fit in a page of a pipe. */
enum { VALUE_MAX_BYTES = 500 };

static _Atomic enum log_sink chosen_sink;
static _Atomic int syslog_fd = -1;
static _Atomic int64_t dropped_lines;

void log_send_to(enum log_sink sink)
{
    if (sink == LOG_TO_SYSLOG && syslog_fd < 0) {
        openlog("runnel", LOG_PID, LOG_DAEMON);
        syslog_fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    }
    chosen_sink = sink;
}

int64_t log_take_dropped(void)
{
    return atomic_exchange(&dropped_lines, 0);
}

bool log_is_due(struct log_pace *pace, int64_t now_ns)
{
    int64_t next_ns = pace->next_ns;

    return now_ns >= next_ns &&
           atomic_compare_exchange_strong(&pace->next_ns, &next_ns, now_ns + NS_PER_S);
}

/* Others share stderr, so it cannot be made non-blocking. A pipe that polls as writable has a whole
 * page free, and a socket more, which is room enough for the writers that race with this one. */
static bool write_stderr(struct slice line)
{
    struct pollfd sink = { .fd = STDERR_FILENO, .events = POLLOUT };

    return poll(&sink, 1, 0) == 1 && write(STDERR_FILENO, line.ptr, line.len) > 0;
}

/* syslog(3) would wait for a daemon that has stalled. It is left with the rare one that listens on
 * a stream. */
static bool write_syslog(int priority, struct slice line, struct arena *arena)
{
    static const struct sockaddr_un daemon = { AF_UNIX, "/dev/log" };
    const time_t now_s = clock_now().unix_ms / MS_PER_S;
    char stamp[32];

    strftime(stamp, sizeof stamp, "%b %e %T", localtime_r(&now_s, &(struct tm){ 0 }));
    const struct slice message = text_format(arena, "<%d>%s runnel[%d]: %s", LOG_DAEMON | priority,
                                             stamp, getpid(), line.ptr);
    if (sendto(syslog_fd, message.ptr, message.len, MSG_NOSIGNAL, (const struct sockaddr *)&daemon,
               sizeof daemon) >= 0)
        return true;
    if (errno != EPROTOTYPE)
        return false;
    syslog(priority, "%s", line.ptr);
    return true;
}

static void add_value(struct text *line, struct slice value)
{
    bool quoted = value.len == 0 || slice_has(value, ' ') || slice_has(value, '=');

    text_str(line, quoted ? "\"" : "");
    for (size_t i = 0, end = line->len + VALUE_MAX_BYTES; i < value.len && line->len < end; i++) {
        unsigned char byte = (unsigned char)value.ptr[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\') {
            text_str(line, "\\x");
            text_hex(line, (struct slice){ value.ptr + i, 1 });
        } else {
            text_char(line, (char)byte);
        }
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
        dropped_lines += !write_stderr(text_slice(&line));
    else if (sink == LOG_TO_SYSLOG)
        dropped_lines += !write_syslog(priority, text_slice(&line), &arena);
    arena_free(&arena);
}
