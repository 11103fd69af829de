/* values.c: times, addresses, rates and the configuration file. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/endpoint.h"
#include "base/rfc3339.h"
#include "config/limit_options.h"
#include "config/load.h"
#include "fuzz.h"

void fuzz_time(struct slice input, struct arena *arena)
{
    struct error error = { 0 };
    int64_t unix_ms;

    if (accepted(rfc3339_parse(input, &error, &unix_ms), &error))
        INSIST(is_writable_time(unix_ms));
}

static bool same(struct address a, struct address b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

/* Nothing that a client puts before a proxy's own entry changes who it is taken for. */
static void check_forwarding(struct slice forged, struct arena *arena)
{
    struct network proxy = { .prefix_bits = 128 };
    const struct networks trusted = { &proxy, 1 };
    struct text header = text_in(arena);
    struct address client;

    INSIST(address_parse(SLICE("10.0.0.1"), &proxy.base));
    INSIST(address_parse(SLICE("203.0.113.9"), &client));
    INSIST(same(address_of_client(client, forged, trusted), client));
    INSIST(same(address_of_client(proxy.base, forged, trusted), proxy.base) ||
           slice_until(forged, ".:").len < forged.len);
    text_add(&header, forged);
    text_str(&header, ", 203.0.113.9");
    INSIST(same(address_of_client(proxy.base, text_slice(&header), trusted), client));
}

void fuzz_address(struct slice input, struct arena *arena)
{
    struct address address, again;
    struct error error = { 0 };
    struct networks networks;
    struct endpoint endpoint;

    if (address_parse(input, &address))
        INSIST(address_parse(slice_of(address_format(address).text), &again) &&
               same(address, again));
    if (accepted(networks_parse(input, arena, &error, &networks), &error))
        for (size_t i = 0; i < networks.count; i++)
            INSIST(networks.items[i].prefix_bits <= 128 &&
                   networks_contain(networks, networks.items[i].base));
    if (endpoint_parse(input, 0, &endpoint))
        INSIST((endpoint.port == 0) == (endpoint.name[0] == '/') &&
               memmem(input.ptr, input.len, endpoint.name, strlen(endpoint.name)));
    check_forwarding(input, arena);
}

void fuzz_rate(struct slice input, struct arena *arena)
{
    struct limit_rule rule = { 0 };
    struct error error = { 0 };

    if (accepted(option_set(limit_options, SLICE("rate"), input, arena, &error, &rule), &error))
        INSIST(rule.shape.drip_ns >= 1000 && rule.shape.drip_ns <= 366 * DAY_MS * NS_PER_MS);
    else
        INSIST(rule.shape.drip_ns == 0);
}

static void check_settings(const struct settings *settings)
{
    for (const struct domain *domain = settings->served.first; domain; domain = domain->next)
        INSIST(fits_header(domain->prefix) && fits_header(domain->root_url) &&
               domains_find(&settings->served, domain->host) == domain);
    for (const struct limit_rule *rule = settings->limits.rules; rule; rule = rule->next) {
        const struct bucket_shape *shape = &rule->shape;
        INSIST(shape->drip_ns > 0 && shape->at_once >= 1 && shape->at_once <= shape->burst);
        INSIST(shape->burst <= INT64_MAX / shape->drip_ns);
    }
}

void fuzz_settings(struct slice input, struct arena *arena)
{
    if (memmem(text_lower(arena, input).ptr, input.len, "_file", 5))
        return; /* It would have some other file read. */

    char *path = (char *)arena_copy(arena, SLICE("/tmp/runnel-fuzz-XXXXXX")).ptr;
    int descriptor = mkstemp(path);
    const struct settings *settings;
    struct error error = { 0 };

    INSIST(descriptor >= 0 && write(descriptor, input.ptr, input.len) == (ssize_t)input.len);
    close(descriptor);
    enum status status = settings_load(path, NULL, &error, &settings);
    unlink(path);
    if (accepted(status, &error)) {
        check_settings(settings);
        settings_release(settings);
    }
}
