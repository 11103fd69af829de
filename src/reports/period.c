#include "reports/period.h"

#include <string.h>
#include <sys/param.h>

#include "base/rfc3339.h"
#include "base/text.h"
#include "config/settings.h"
#include "store/visits/group.h"

enum { DATE_BYTES = sizeof "2040-06-01" - 1, DAYS_PER_WEEK = 7, FIRST_MONDAY = 4 };

const char *const interval_names[INTERVALS] = { "hour", "day", "week", "month" };

static const int64_t default_days[INTERVALS] = { 2, 30, 84, 365 };

/* A plus sign that was typed into a query as it is has become a space. */
static struct slice typed_value(struct form form, const char *name, struct arena *arena)
{
    struct slice after = slice_trim(form_value(form, name));
    const struct slice before = slice_cut(&after, ' ');

    return after.len > 0 && after.len <= sizeof "00:00"
               ? text_format(arena, "%.*s+%.*s", SLICE_ARG(before), SLICE_ARG(after))
               : slice_trim(form_value(form, name));
}

/* Leaves *day alone if the field is empty. */
static enum status read_day(const struct task *task, struct form form, const char *name,
                            struct time_zone *zone, int64_t *day)
{
    const struct slice text = typed_value(form, name, task->arena);
    const bool is_date = text.len == DATE_BYTES;
    int64_t unix_ms;

    if (text.len == 0)
        return ST_OK;
    if (rfc3339_parse(
            text_format(task->arena, "%.*s%s", SLICE_BRIEF(text), is_date ? "T00:00:00Z" : ""),
            task->error, &unix_ms) != ST_OK)
        return error_in(task->error, name, ST_INVALID,
                        "must be a day of the calendar, such as 2040-06-01, or a time with an "
                        "offset, such as 2040-06-01T12:00:00Z");
    *day = time_zone_day(is_date ? NULL : zone, unix_ms);
    *day = MAX(0, MIN(*day, LAST_DAY));
    return ST_OK;
}

static enum status read_interval(struct slice name, struct error *error, enum interval *out)
{
    for (*out = 0; *out < INTERVALS; (*out)++)
        if (slice_is(name.len > 0 ? name : SLICE("day"), interval_names[*out]))
            return ST_OK;
    return error_in(error, "interval", ST_INVALID, "must be hour, day, week or month");
}

enum status period_read(const struct task *task, struct form form, struct period *out)
{
    const struct slice zone_name = typed_value(form, "timeZone", task->arena);
    struct period period = { .zone_name = zone_name.len > 0 ? zone_name : SLICE("UTC") };

    TRY(read_interval(form_value(form, "interval"), task->error, &period.interval));
    if (zone_name.len > 0)
        TRY(error_blame(task->error, "timeZone",
                        time_zone_load(zone_name, task->arena, task->error, &period.zone)));

    const int64_t today = time_zone_day(period.zone, task->now.unix_ms);
    const int64_t earliest =
        period.interval == BY_HOUR ? MAX(0, today - task->settings->visit_hourly_days) : 0;

    period.last_day = today;
    TRY(read_day(task, form, "to", period.zone, &period.last_day));
    period.first_day =
        MAX(period.last_day + 1 - default_days[period.interval], MIN(earliest, period.last_day));
    TRY(read_day(task, form, "from", period.zone, &period.first_day));

    if (form_value(form, "to").len == 0 && period.first_day > today)
        period.last_day = period.first_day;
    if (period.first_day > period.last_day)
        return error_in(task->error, "from", ST_INVALID, "must not lie after to");
    if (period.first_day < earliest)
        return error_in(task->error, "interval", ST_INVALID,
                        "hours are kept only from %s on; ask by day",
                        rfc3339_format_day(earliest).text);
    *out = period;
    return ST_OK;
}

struct period period_before(struct period period)
{
    const int64_t days = period.last_day - period.first_day + 1;

    period.last_day = period.first_day - 1;
    period.first_day = MAX(period.first_day - days, MIN(period.last_day, 0));
    return period;
}

static struct span span_of_days(struct time_zone *zone, int64_t first_day, int64_t days)
{
    return (struct span){ time_zone_day_start(zone, first_day),
                          time_zone_day_start(zone, first_day + days) };
}

struct span period_span(struct period period)
{
    return span_of_days(period.zone, period.first_day, period.last_day - period.first_day + 1);
}

/* Where clocks move by half an hour, the hour that they move into is that much shorter. */
static struct span hour_of(struct time_zone *zone, int64_t unix_ms)
{
    const int64_t offset = time_zone_offset_ms(zone, unix_ms);
    const int64_t start = clock_floor(unix_ms + offset, HOUR_MS) - offset;
    struct span hour = { start, start + HOUR_MS };

    while (hour.start + QUARTER_MS <= unix_ms && time_zone_offset_ms(zone, hour.start) != offset)
        hour.start += QUARTER_MS;
    return hour;
}

struct span period_step(struct period period, int64_t unix_ms)
{
    if (period.interval == BY_HOUR)
        return hour_of(period.zone, unix_ms);

    const int64_t day = time_zone_day(period.zone, unix_ms);
    if (period.interval == BY_DAY)
        return span_of_days(period.zone, day, 1);
    if (period.interval == BY_WEEK)
        return span_of_days(period.zone,
                            clock_floor(day - FIRST_MONDAY, DAYS_PER_WEEK) + FIRST_MONDAY,
                            DAYS_PER_WEEK);

    const int64_t first = time_zone_first_of_month(day);
    return span_of_days(period.zone, first, time_zone_first_of_month(first + 31) - first);
}
