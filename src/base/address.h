/* address.h: IP addresses and networks. IPv4 is held in its IPv6-mapped form. */
#pragma once

#include "base/arena.h"
#include "base/status.h"

/* All zeros stands for an unknown address. */
struct address {
    uint8_t bytes[16];
};

struct network {
    struct address base;
    unsigned prefix_bits; /* Of 128. */
};

struct networks {
    struct network *items;
    size_t count;
};

/* A bare address, and nothing else. */
MUST_CHECK bool address_parse(struct slice text, struct address *out);

/* From four bytes in network order. */
struct address address_of_v4(const void *bytes);

bool address_is_v4(struct address address);

/* Zeroes all but the first prefix_bits. */
struct address address_masked(struct address address, unsigned prefix_bits);

struct address_text {
    char text[46];
};

struct address_text address_format(struct address address);

/* What one client holds: an IPv4 address, or an IPv6 /64. */
struct address address_of_subscriber(struct address address);

/* An address or a CIDR block. */
MUST_CHECK enum status network_parse(struct slice text, struct error *error, struct network *out);

/* A comma-separated list of addresses and CIDR blocks. */
MUST_CHECK enum status networks_parse(struct slice list, struct arena *arena, struct error *error,
                                      struct networks *out);

bool network_contains(struct network network, struct address address);
bool networks_contain(struct networks networks, struct address address);

/* Who is behind peer: a list of hops is read from the right, for as long as the hop that wrote an
 * entry is trusted. An entry is an address, with or without a port, as in X-Forwarded-For, or an
 * element of Forwarded (RFC 7239). */
struct address address_of_client(struct address peer, struct slice forwarded_for,
                                 struct networks trusted);

/* The last entry of such a list. False if that is no address. */
MUST_CHECK bool address_of_last_hop(struct slice forwarded_for, struct address *out);
