/* GLib reads the zones, since libc has only one at a time for all threads. */
#include "base/time_zone.h"

#include <ctype.h>
#include <glib.h>
#include <time.h>

#include "base/text.h"

#define ZONES_FOLDER "/usr/share/zoneinfo/"

enum { ZONE_NAME_MAX_BYTES = 64 };

static void release(void *zone)
{
    g_time_zone_unref(zone);
}

/* Given a bare name, GLib would also take a path or a rule such as "ABC5". Names that start in
 * lower case, such as "right/UTC" and "localtime", are not IANA's. */
enum status time_zone_load(struct slice name, struct arena *arena, struct error *error,
                           struct time_zone **out)
{
    GTimeZone *zone = NULL;

    if (name.len > 0 && name.len <= ZONE_NAME_MAX_BYTES && isupper((unsigned char)name.ptr[0]) &&
        slice_is_alnum(name, "/_+-"))
        zone = g_time_zone_new_identifier(
            text_format(arena, ZONES_FOLDER "%.*s", SLICE_ARG(name)).ptr);
    if (!zone)
        return error_set(error, ST_INVALID,
                         "'%.*s' is not a time zone that this server knows; give an IANA name, "
                         "such as Europe/Berlin",
                         SLICE_BRIEF(name));
    arena_adopt(arena, zone, release);
    *out = (struct time_zone *)zone;
    return ST_OK;
}

int64_t time_zone_offset_ms(struct time_zone *zone, int64_t unix_ms)
{
    GTimeZone *rules = (GTimeZone *)zone;

    if (!zone)
        return 0;

    const int interval = g_time_zone_find_interval(rules, G_TIME_TYPE_UNIVERSAL,
                                                   clock_floor(unix_ms, MS_PER_S) / MS_PER_S);
    return g_time_zone_get_offset(rules, interval) * MS_PER_S;
}

int64_t time_zone_day(struct time_zone *zone, int64_t unix_ms)
{
    return clock_floor(unix_ms + time_zone_offset_ms(zone, unix_ms), DAY_MS) / DAY_MS;
}

/* It is midnight by the offset of the day before, or by that of the day after. If clocks jump
 * forward over midnight, the former gives the moment of the jump. */
int64_t time_zone_day_start(struct time_zone *zone, int64_t day)
{
    const int64_t midnight = day * DAY_MS;
    const int64_t by_earlier = midnight - time_zone_offset_ms(zone, midnight - DAY_MS);
    const int64_t by_later = midnight - time_zone_offset_ms(zone, midnight + DAY_MS);
    const int64_t first = MIN(by_earlier, by_later);

    return time_zone_day(zone, first) >= day ? first : MAX(by_earlier, by_later);
}

int64_t time_zone_first_of_month(int64_t day)
{
    const time_t seconds = day * (DAY_MS / MS_PER_S);
    struct tm date;

    gmtime_r(&seconds, &date);
    return day + 1 - date.tm_mday;
}
