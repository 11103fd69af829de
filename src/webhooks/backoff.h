/* backoff.h: when a delivery that has failed is tried again. */
#pragma once

#include "store/deliveries.h"

#define BACKOFF_TOTAL_MS (2 * DAY_MS)

/* The wait that a Retry-After header asks for in seconds, up to an hour; else 0. */
int64_t backoff_asked_ms(struct slice retry_after);

/* The time of the next attempt, or 0 to give up. The one that has just failed has been counted. */
int64_t backoff_next_ms(const struct delivery *delivery, int64_t asked_ms, int64_t now_ms);
