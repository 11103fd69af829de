/* log.h: one line per event, as key=value pairs, to stderr or syslog. Safe in any thread.
 *
 *     log_warning("worker_died", log_int("worker", pid), log_str("cause", cause));
 *
 * Values are quoted and escaped, so that users' text cannot forge a field or a line. Nothing waits
 * for the log's reader: a line that finds no room is dropped, and counted. */
#pragma once

#include <syslog.h>

#include "base/clock.h"
#include "base/slice.h"

struct log_field {
    const char *name;
    bool is_number;
    int64_t number;
    struct slice text;
};

static inline struct log_field log_text(const char *name, struct slice value)
{
    return (struct log_field){ .name = name, .text = value };
}

static inline struct log_field log_str(const char *name, const char *value)
{
    return log_text(name, slice_of(value));
}

static inline struct log_field log_int(const char *name, int64_t value)
{
    return (struct log_field){ .name = name, .is_number = true, .number = value };
}

#define LOG_AT(priority, event, ...) \
    log_write(priority, event, (const struct log_field[]){ __VA_ARGS__ __VA_OPT__(, ){ 0 } })
#define log_info(...) LOG_AT(LOG_INFO, __VA_ARGS__)
#define log_warning(...) LOG_AT(LOG_WARNING, __VA_ARGS__)
#define log_error(...) LOG_AT(LOG_ERR, __VA_ARGS__)

/* An error that ends the process. If the log goes nowhere, this goes to stderr. */
#define log_fatal(...) LOG_AT(LOG_CRIT, __VA_ARGS__)

/* fields ends with one that has no name. */
void log_write(int priority, const char *event, const struct log_field *fields);

enum log_sink { LOG_TO_STDERR, LOG_TO_SYSLOG, LOG_TO_NOWHERE };

void log_send_to(enum log_sink sink);

/* How many lines this process has dropped since the last call. */
int64_t log_take_dropped(void);

/* Keeps an event that can come in floods to a line a second. All zeros is one that is due. */
struct log_pace {
    _Atomic int64_t next_ns;
};

bool log_is_due(struct log_pace *pace, int64_t now_ns);
