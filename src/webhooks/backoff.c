#include "webhooks/backoff.h"

#include <sys/param.h>

/* The last is repeated. */
static const int64_t waits_ms[] = { 5 * MS_PER_S,   15 * MS_PER_S, MINUTE_MS,   5 * MINUTE_MS,
                                    15 * MINUTE_MS, HOUR_MS,       2 * HOUR_MS, 4 * HOUR_MS };

int64_t backoff_asked_ms(struct slice retry_after)
{
    int64_t seconds;

    if (!slice_is_digits(retry_after) || !slice_to_int(retry_after, &seconds))
        return 0;
    return MIN(seconds, HOUR_MS / MS_PER_S) * MS_PER_S;
}

/* Giving up takes both time and attempts, since Runnel may have been the one that was down. */
int64_t backoff_next_ms(const struct delivery *delivery, int64_t asked_ms, int64_t now_ms)
{
    const size_t step = MIN((size_t)delivery->attempts, COUNT_OF(waits_ms));

    if (delivery->type == EVENT_TEST ||
        (step == COUNT_OF(waits_ms) && now_ms - delivery->created_ms >= BACKOFF_TOTAL_MS))
        return 0;

    /* The first wait includes the time for which the receiver has hung. */
    const int64_t from_ms = step == 1 ? delivery->attempted_ms : now_ms;
    return MAX(from_ms + waits_ms[step - 1], now_ms + asked_ms);
}
