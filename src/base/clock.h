/* clock.h: the only module that asks the system for the time. Others are passed it. */
#pragma once

#include <stdint.h>

#define NS_PER_MS INT64_C(1000000)
#define NS_PER_S INT64_C(1000000000)
#define MS_PER_S INT64_C(1000)
#define HOUR_MS (3600 * MS_PER_S)
#define DAY_MS (24 * HOUR_MS)

struct moment {
    int64_t ns;      /* Monotonic and the same for every process of a host: for intervals. */
    int64_t unix_ms; /* The calendar, in UTC: for what is stored. */
};

struct moment clock_now(void);
int64_t clock_ns(void);

/* Never on the event loop. */
void clock_sleep(int64_t duration_ns);
