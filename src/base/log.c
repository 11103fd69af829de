#include "base/log.h"

#include <errno.h>
#include <inttypes.h>
#include <poll.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "base/rfc3339.h"

/* Values are cut at this, escapes included, so that several lines fit in a page of a pipe. */
enum { VALUE_MAX_BYTES = 500 };

/* Not in an arena, so that a process with no memory left can still say so. */
struct line {
    char bytes[4 * VALUE_MAX_BYTES];
    size_t len, event_at;
};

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

PRINTF_LIKE(2) static void add(struct line *line, const char *format, ...)
{
    const size_t room = sizeof line->bytes - 1 - line->len; /* The last byte is the newline's. */
    va_list values;

    va_start(values, format);
    const int bytes = vsnprintf(line->bytes + line->len, room + 1, format, values);
    va_end(values);
    line->len += MIN((size_t)bytes, room);
}

static void add_value(struct line *line, struct slice value)
{
    const bool quoted = value.len == 0 || slice_has(value, ' ') || slice_has(value, '=');
    const size_t end = MIN(line->len + VALUE_MAX_BYTES, sizeof line->bytes - 8);

    add(line, "%s", quoted ? "\"" : "");
    for (size_t i = 0; i < value.len && line->len < end; i++) {
        const unsigned char byte = (unsigned char)value.ptr[i];
        if (byte < ' ' || byte > '~' || byte == '"' || byte == '\\')
            add(line, "\\x%02x", byte);
        else
            line->bytes[line->len++] = (char)byte;
    }
    add(line, "%s", quoted ? "\"" : "");
}

/* Others share stderr, so it cannot be made non-blocking. A pipe that polls as writable has a whole
 * page free, and a socket more, which is room enough for the writers that race with this one. */
static bool write_stderr(const struct line *line)
{
    struct pollfd sink = { .fd = STDERR_FILENO, .events = POLLOUT };

    return poll(&sink, 1, 0) == 1 && write(STDERR_FILENO, line->bytes, line->len) > 0;
}

/* syslog(3) would wait for a daemon that has stalled. It is left with the rare one that listens on
 * a stream. */
static bool write_syslog(int priority, const struct line *line)
{
    static const struct sockaddr_un daemon = { AF_UNIX, "/dev/log" };

    if (sendto(syslog_fd, line->bytes, line->len, MSG_NOSIGNAL, (const struct sockaddr *)&daemon,
               sizeof daemon) >= 0)
        return true;
    if (errno != EPROTOTYPE)
        return false;
    syslog(priority, "%.*s", (int)(line->len - line->event_at), line->bytes + line->event_at);
    return true;
}

static void add_prefix(struct line *line, enum log_sink sink, int priority)
{
    const int64_t now_ms = clock_now().unix_ms;
    const time_t now_s = now_ms / MS_PER_S;
    char stamp[32];

    if (sink == LOG_TO_SYSLOG) {
        strftime(stamp, sizeof stamp, "%b %e %T", localtime_r(&now_s, &(struct tm){ 0 }));
        add(line, "<%d>%s runnel[%d]: ", LOG_DAEMON | priority, stamp, getpid());
    } else {
        add(line, "time=%s pid=%d ", rfc3339_format(now_ms).text, getpid());
    }
    line->event_at = line->len;
}

void log_write(int priority, const char *event, const struct log_field *fields)
{
    const enum log_sink sink = chosen_sink;
    const char *level = priority <= LOG_ERR ? "error" : priority == LOG_INFO ? "info" : "warning";
    struct line line = { .len = 0 };

    if (sink == LOG_TO_NOWHERE && priority != LOG_CRIT)
        return;
    add_prefix(&line, sink, priority);
    add(&line, "level=%s event=%s", level, event);
    for (const struct log_field *field = fields; field->name; field++) {
        add(&line, " %s=", field->name);
        if (field->is_number)
            add(&line, "%" PRId64, field->number);
        else
            add_value(&line, slice_head(field->text, VALUE_MAX_BYTES));
    }
    line.bytes[line.len++] = '\n';
    dropped_lines += !(sink == LOG_TO_SYSLOG ? write_syslog(priority, &line) : write_stderr(&line));
}
