#include "visits/visit.h"

#include <ctype.h>
#include <string.h>

#include "url/url.h"

static bool is_host_byte(char c)
{
    return isalnum((unsigned char)c) || c == '.' || c == '-' || c == '_';
}

/* The last label of a name starts with a letter, and that of an address does not. */
static bool is_name(struct slice host)
{
    size_t last_label = 0;

    for (size_t i = 0; i < host.len; i++) {
        if (!is_host_byte(host.ptr[i]))
            return false;
        if (host.ptr[i] == '.')
            last_label = i + 1;
    }
    return last_label < host.len && isalpha((unsigned char)host.ptr[last_label]);
}

struct referrer visit_referrer(struct slice header)
{
    struct referrer referrer = { 0 };
    struct slice host = url_host_undotted(url_host_of(header));

    if (host.len == 0)
        return referrer;
    if (slice_equal_nocase(slice_head(host, 4), SLICE("www.")))
        host = slice_skip(host, 4);
    if (host.len > REFERRER_MAX_BYTES || !is_name(host))
        host = ROLLUP_OTHER;

    for (size_t i = 0; i < host.len; i++)
        referrer.host[i] = (char)tolower((unsigned char)host.ptr[i]);
    referrer.len = (uint8_t)host.len;
    return referrer;
}

struct country visit_country(struct slice text)
{
    /* Proxies write XX or ZZ for "unknown". */
    if (text.len != 2 || !isalpha((unsigned char)text.ptr[0]) ||
        !isalpha((unsigned char)text.ptr[1]) || slice_equal_nocase(text, SLICE("XX")) ||
        slice_equal_nocase(text, SLICE("ZZ")))
        return (struct country){ 0 };
    return (struct country){ { (char)(text.ptr[0] & ~0x20), (char)(text.ptr[1] & ~0x20) } };
}

size_t visit_rollups(const struct visit *visit, int64_t count,
                     struct rollup out[static VISIT_ROLLUPS_MAX])
{
    static const char hours[] = "000102030405060708091011121314151617181920212223";
    const struct agent agent = visit->agent;
    const struct rollup parts[VISIT_ROLLUPS_MAX] = {
        { .kind = agent.is_bot ? ROLLUP_BOTS : ROLLUP_VISITS },
        { .kind = agent.is_bot ? ROLLUP_BOT_HOUR : ROLLUP_HOUR,
          .value = { hours + 2 * ((uint64_t)visit->hour % HOURS_PER_DAY), 2 } },
        { .kind = ROLLUP_REFERRER, .value = { visit->referrer.host, visit->referrer.len } },
        { .kind = ROLLUP_BROWSER, .value = classify_browser_name(agent.browser) },
        { .kind = ROLLUP_SYSTEM, .value = classify_system_name(agent.system) },
        { .kind = ROLLUP_DEVICE, .value = classify_device_name(agent.device) },
        { .kind = ROLLUP_COUNTRY,
          .value = { visit->country.code, strnlen(visit->country.code, 2) } },
    };
    const size_t used = agent.is_bot ? 2 : VISIT_ROLLUPS_MAX;

    for (size_t i = 0; i < used; i++)
        out[i] = (struct rollup){ visit->link_id, visit->hour / HOURS_PER_DAY, parts[i].kind,
                                  parts[i].value, count };
    return used;
}
