/* time_zone.h: the zones of the system's tzdata. NULL is UTC. Days count from 1970-01-01. */
#pragma once

#include "base/arena.h"
#include "base/clock.h"
#include "base/status.h"

struct time_zone;

/* By IANA name, such as Europe/Berlin. The arena owns *out. */
MUST_CHECK enum status time_zone_load(struct slice name, struct arena *arena, struct error *error,
                                      struct time_zone **out);

/* How far the zone's clocks are ahead of UTC at that time. */
int64_t time_zone_offset_ms(struct time_zone *zone, int64_t unix_ms);

/* The day that it is there at that time. */
int64_t time_zone_day(struct time_zone *zone, int64_t unix_ms);

/* When that day begins there, which is not always at midnight. */
int64_t time_zone_day_start(struct time_zone *zone, int64_t day);

/* The first day of that day's month, which is the same in every zone. */
int64_t time_zone_first_of_month(int64_t day);
