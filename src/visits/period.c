#include "visits/period.h"

#include "base/rfc3339.h"
#include "config/settings.h"
#include "visits/visit.h"

enum { DEFAULT_DAYS = 30, DEFAULT_HOURLY_DAYS = 2, DATE_BYTES = sizeof "2040-06-01" - 1 };

static enum status read_day(const struct task *task, struct slice text, int64_t *day)
{
    const struct slice time = text_format(task->arena, "%.*s%s", SLICE_BRIEF(text),
                                          text.len == DATE_BYTES ? "T00:00:00Z" : "");
    int64_t unix_ms;

    if (text.len == 0)
        return ST_OK;
    if (rfc3339_parse(time, task->error, &unix_ms) != ST_OK)
        return error_set(task->error, ST_INVALID,
                         "must be a day of the calendar, such as 2040-06-01, or a time with an "
                         "offset, such as 2040-06-01T12:00:00Z");
    *day = unix_ms < 0 ? 0 : unix_ms / DAY_MS;
    return ST_OK;
}

enum status period_read(const struct task *task, struct slice from, struct slice to,
                        struct slice interval, struct period *out)
{
    const int64_t today = task->now.unix_ms / DAY_MS;
    struct period period = { .last_day = today, .hourly = slice_is(interval, "hour") };
    const int64_t earliest = period.hourly ? today - task->settings->visit_hourly_days : 0;

    if (interval.len > 0 && !period.hourly && !slice_is(interval, "day"))
        return error_in(task->error, "interval", ST_INVALID, "must be day or hour");
    TRY(error_blame(task->error, "to", read_day(task, to, &period.last_day)));
    period.first_day = period.last_day + 1 - (period.hourly ? DEFAULT_HOURLY_DAYS : DEFAULT_DAYS);
    if (period.first_day < earliest)
        period.first_day = earliest < period.last_day ? earliest : period.last_day;
    TRY(error_blame(task->error, "from", read_day(task, from, &period.first_day)));

    if (to.len == 0 && period.first_day > today)
        period.last_day = period.first_day;
    if (period.first_day > period.last_day)
        return error_in(task->error, "from", ST_INVALID, "must not lie after to");
    if (period.first_day < earliest)
        return error_in(task->error, "interval", ST_INVALID,
                        "hours are kept only from %.*s on; ask by day", DATE_BYTES,
                        rfc3339_format(earliest * DAY_MS).text);
    *out = period;
    return ST_OK;
}

void period_write(struct period period, json_object *object)
{
    const struct rfc3339 from = rfc3339_format(period.first_day * DAY_MS);
    const struct rfc3339 to = rfc3339_format(period.last_day * DAY_MS);

    json_add_text(object, "from", (struct slice){ from.text, DATE_BYTES });
    json_add_text(object, "to", (struct slice){ to.text, DATE_BYTES });
}

void period_write_counts(int64_t visits, int64_t bot_visits, json_object *object)
{
    json_add_int(object, "visits", visits);
    json_add_int(object, "botVisits", bot_visits);
}

void period_write_series(struct period period, struct visit_sums sums, json_object *object)
{
    const int64_t per_day = period.hourly ? HOURS_PER_DAY : 1;
    json_object *series = json_add_array(object, "series");
    int64_t first = period.first_day * per_day;
    int64_t end = (period.last_day + 1) * per_day;
    size_t next = 0;

    if (period.last_day - period.first_day >= PERIOD_FULL_DAYS) {
        first = sums.count > 0 ? sums.items[0].key : end;
        end = sums.count > 0 ? sums.items[sums.count - 1].key + 1 : end;
    }
    for (int64_t key = first; key < end && key < first + PERIOD_POINTS_MAX; key++) {
        const bool had_visits = next < sums.count && sums.items[next].key == key;
        const struct visit_sum sum = had_visits ? sums.items[next++] : (struct visit_sum){ 0 };
        json_object *point = json_add_object(series, NULL);

        json_add_str(point, "time", rfc3339_format(key * (DAY_MS / per_day)).text);
        period_write_counts(sum.visits, sum.bot_visits, point);
    }
}
