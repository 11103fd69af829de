/* period.h: the days that a report covers, and its series of visits over time. */
#pragma once

#include "base/json.h"
#include "store/visits_sums.h"

/* Whole days in UTC, counted from 1970. Both ends are included. */
struct period {
    int64_t first_day, last_day;
    bool hourly;
};

/* As the caller wrote them; each may be empty. from and to are dates or RFC 3339 times, and
 * interval is day or hour. The default is the last 30 days, or by hour the last two. */
MUST_CHECK enum status period_read(const struct task *task, struct slice from, struct slice to,
                                   struct slice interval, struct period *out);

/* Adds {"from", "to"} to object. */
void period_write(struct period period, json_object *object);

/* A series has a point for each day or hour, unless the period is longer than the first of these:
 * then it runs only from the first visit to the last, and has at most the second. */
enum { PERIOD_FULL_DAYS = 1000, PERIOD_POINTS_MAX = 20000 };

/* Adds {"series"} to object. sums are in order; their keys are days, or hours, since 1970. */
void period_write_series(struct period period, struct visit_sums sums, json_object *object);

/* Adds {"visits", "botVisits"} to object. */
void period_write_counts(int64_t visits, int64_t bot_visits, json_object *object);
