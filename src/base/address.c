#include "base/address.h"

#include <arpa/inet.h>
#include <string.h>

enum { V4_AT = 12, V4_PREFIX_BITS = 96 };

static const struct address v4_mapped = { .bytes = { [10] = 0xff, [11] = 0xff } };

bool address_parse(struct slice text, struct address *out)
{
    char terminated[INET6_ADDRSTRLEN];
    struct address address = v4_mapped;

    if (text.len == 0 || text.len >= sizeof terminated || slice_has(text, '\0'))
        return false;
    memcpy(terminated, text.ptr, text.len);
    terminated[text.len] = '\0';
    if (inet_pton(AF_INET, terminated, address.bytes + V4_AT) != 1 &&
        inet_pton(AF_INET6, terminated, address.bytes) != 1)
        return false;
    *out = address;
    return true;
}

struct address address_of_v4(const void *bytes)
{
    struct address address = v4_mapped;

    memcpy(address.bytes + V4_AT, bytes, sizeof address.bytes - V4_AT);
    return address;
}

bool address_is_v4(struct address address)
{
    return memcmp(address.bytes, v4_mapped.bytes, V4_AT) == 0;
}

struct address address_masked(struct address address, unsigned prefix_bits)
{
    for (unsigned i = prefix_bits / 8; i < sizeof address.bytes; i++) {
        unsigned kept = i == prefix_bits / 8 ? 0xff00U >> prefix_bits % 8 : 0;
        address.bytes[i] = (uint8_t)(address.bytes[i] & kept);
    }
    return address;
}

struct address_text address_format(struct address address)
{
    struct address_text out;

    if (address_is_v4(address))
        inet_ntop(AF_INET, address.bytes + V4_AT, out.text, sizeof out.text);
    else
        inet_ntop(AF_INET6, address.bytes, out.text, sizeof out.text);
    return out;
}

static bool read_network(struct slice text, struct network *out)
{
    bool has_prefix = slice_has(text, '/');
    struct slice base = slice_cut(&text, '/');
    int64_t implied = slice_has(base, ':') ? 0 : V4_PREFIX_BITS, bits = 128 - implied;

    if (!address_parse(base, &out->base) ||
        (has_prefix && (!slice_is_digits(text) || !slice_to_int(text, &bits))) ||
        bits > 128 - implied)
        return false;
    out->prefix_bits = (unsigned)(implied + bits);
    out->base = address_masked(out->base, out->prefix_bits);
    return true;
}

struct address address_of_subscriber(struct address address)
{
    return address_is_v4(address) ? address : address_masked(address, 64);
}

enum status network_parse(struct slice text, struct error *error, struct network *out)
{
    if (!read_network(text, out))
        return error_set(error, ST_INVALID,
                         "'%.*s' is not an address or a network such as 10.0.0.0/8",
                         SLICE_BRIEF(text));
    return ST_OK;
}

enum status networks_parse(struct slice list, struct arena *arena, struct error *error,
                           struct networks *out)
{
    struct networks networks = { .items =
                                     arena_new(arena, struct network, slice_count(list, ',') + 1) };

    for (struct slice item; slice_next_item(&list, ',', &item);)
        TRY(network_parse(item, error, &networks.items[networks.count++]));
    *out = networks;
    return ST_OK;
}

bool network_contains(struct network network, struct address address)
{
    const struct address masked = address_masked(address, network.prefix_bits);

    return memcmp(&masked, &network.base, sizeof masked) == 0;
}

bool networks_contain(struct networks networks, struct address address)
{
    for (size_t i = 0; i < networks.count; i++)
        if (network_contains(networks.items[i], address))
            return true;
    return false;
}

/* The address in proto=https;for="[2001:db8::1]:5001"; empty if there is none. */
static struct slice forwarded_node(struct slice element)
{
    for (struct slice pair; slice_next_item(&element, ';', &pair);)
        if (slice_equal_nocase(slice_cut(&pair, '='), SLICE("for")))
            return slice_until(slice_skip(pair, slice_starts(pair, SLICE("\""))), "\"");
    return SLICE("");
}

/* 192.0.2.1, 192.0.2.1:5001, 2001:db8::1 or [2001:db8::1]:5001. */
static bool hop_parse(struct slice hop, struct address *out)
{
    if (slice_has(hop, '='))
        hop = forwarded_node(hop);
    if (slice_starts(hop, SLICE("["))) {
        hop = slice_skip(hop, 1);
        return address_parse(slice_cut(&hop, ']'), out);
    }
    return address_parse(hop, out) || address_parse(slice_cut(&hop, ':'), out);
}

struct address address_of_client(struct address peer, struct slice forwarded_for,
                                 struct networks trusted)
{
    while (forwarded_for.len > 0 && networks_contain(trusted, peer)) {
        const char *comma = memrchr(forwarded_for.ptr, ',', forwarded_for.len);
        size_t start = comma ? (size_t)(comma - forwarded_for.ptr) + 1 : 0;
        struct slice hop = slice_trim(slice_skip(forwarded_for, start));

        if (hop.len > 0 && !hop_parse(hop, &peer))
            break;
        forwarded_for.len = comma ? start - 1 : 0;
    }
    return peer;
}

bool address_of_last_hop(struct slice forwarded_for, struct address *out)
{
    struct slice last = SLICE("");

    for (struct slice hop; slice_next_item(&forwarded_for, ',', &hop);)
        last = hop;
    return hop_parse(last, out);
}
