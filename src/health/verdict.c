#include "health/verdict.h"

#include <sys/param.h>
#include <time.h>

#define PAUSE_MAX_MS DAY_MS
#define UNSTATED_PAUSE_MS (5 * MS_PER_S)

/* Retry-After has seconds or a date. */
static int64_t pause_ms_of(const struct outbound_reply *reply, int64_t unix_ms, struct arena *arena)
{
    struct tm date = { 0 };
    int64_t seconds;

    if (slice_is_digits(reply->retry_after))
        return slice_to_int(reply->retry_after, &seconds) && seconds < PAUSE_MAX_MS / MS_PER_S
                   ? seconds * MS_PER_S
                   : PAUSE_MAX_MS;
    if (strptime(arena_copy(arena, reply->retry_after).ptr, "%a, %d %b %Y %T GMT", &date))
        return MIN(MAX(timegm(&date) * MS_PER_S - unix_ms, 0), PAUSE_MAX_MS);
    return reply->status == 429 ? UNSTATED_PAUSE_MS : 0;
}

static enum health_verdict verdict_of_status(int status)
{
    if (status < 400 || status == 401 || status == 403)
        return HEALTH_WORKS;
    if (status == 429)
        return HEALTH_POSTPONED;
    return status < 600 ? HEALTH_FAILS : HEALTH_SKIPPED; /* Some sites tell robots 999. */
}

static struct target_result unanswered(enum health_verdict verdict, const char *remark)
{
    return (struct target_result){ verdict, .remark = slice_of(remark) };
}

/* Authors read the remark, so it is not the error where that names the proxy or a refused address.
 */
static struct target_result without_reply(const struct outbound_result *result, struct arena *arena)
{
    if (result->status == ST_FORBIDDEN)
        return unanswered(HEALTH_SKIPPED, "is not in a network that Runnel may visit");
    if (result->proxy_fault == PROXY_REFUSES)
        return unanswered(HEALTH_SKIPPED, "is refused by Runnel's proxy");
    if (result->proxy_fault == PROXY_UNREACHABLE)
        return unanswered(HEALTH_POSTPONED, "is waiting for Runnel's proxy, which is down");
    return (struct target_result){ result->status == ST_UNAVAILABLE ? HEALTH_FAILS : HEALTH_SKIPPED,
                                   .remark = arena_copy(arena, slice_of(result->error.detail)) };
}

struct target_result verdict_of(const struct outbound_result *result, int64_t unix_ms,
                                struct arena *arena)
{
    if (result->status != ST_OK)
        return without_reply(result, arena);

    const int status = result->reply.status;
    return (struct target_result){
        .verdict = verdict_of_status(status),
        .status = status,
        .remark = status < 400 ? SLICE("") : text_format(arena, "answered %d", status),
        .pause_ms =
            status == 429 || status == 503 ? pause_ms_of(&result->reply, unix_ms, arena) : 0,
    };
}

bool outage_excuses(struct outage *outage, int64_t host)
{
    size_t i = 0;

    while (i < outage->count && outage->silent_hosts[i] != host)
        i++;
    if (i == outage->count && i < OUTAGE_HOSTS)
        outage->silent_hosts[outage->count++] = host;
    return outage->count == OUTAGE_HOSTS;
}
