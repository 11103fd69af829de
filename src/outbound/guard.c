#include "outbound/guard.h"

/* clang-format off */
#define V4(a, b, c, bits) { { { [10] = 0xff, 0xff, a, b, c } }, 96 + (bits) }
#define V6(a, b, c, bits) \
    { { { (a) >> 8, (a) & 0xff, (b) >> 8, (b) & 0xff, (c) >> 8, (c) & 0xff } }, bits }
/* clang-format on */

static const struct network special[] = {
    V4(0, 0, 0, 8),       /* "This network". */
    V4(10, 0, 0, 8),      /* Private. */
    V4(100, 64, 0, 10),   /* Shared, behind a carrier's NAT. */
    V4(127, 0, 0, 8),     /* Loopback. */
    V4(169, 254, 0, 16),  /* Link-local, with the clouds' metadata services. */
    V4(172, 16, 0, 12),   /* Private. */
    V4(192, 0, 0, 24),    /* IETF protocols. */
    V4(192, 0, 2, 24),    /* Documentation. */
    V4(192, 31, 196, 24), /* AS112. */
    V4(192, 52, 193, 24), /* Multicast tunnels. */
    V4(192, 88, 99, 24),  /* 6to4 relays. */
    V4(192, 168, 0, 16),  /* Private. */
    V4(192, 175, 48, 24), /* AS112. */
    V4(198, 18, 0, 15),   /* Benchmarks. */
    V4(198, 51, 100, 24), /* Documentation. */
    V4(203, 0, 113, 24),  /* Documentation. */
    V4(224, 0, 0, 4),     /* Multicast. */
    V4(240, 0, 0, 4),     /* Reserved, and broadcast. */

    /* Of IPv6, only those within global_unicast need a row. */
    V6(0x2001, 0, 0, 23),         /* IETF protocols, with Teredo. */
    V6(0x2001, 0xdb8, 0, 32),     /* Documentation. */
    V6(0x2620, 0x4f, 0x8000, 48), /* AS112. */
    V6(0x3ffe, 0, 0, 16),         /* Reserved, once the 6bone. */
    V6(0x3fff, 0, 0, 20),         /* Documentation. */
};

static const struct network global_unicast = V6(0x2000, 0, 0, 3);
static const struct network nat64 = V6(0x64, 0xff9b, 0, 96), six_to_four = V6(0x2002, 0, 0, 16);

bool guard_is_special(struct address address)
{
    if (network_contains(nat64, address))
        address = address_of_v4(address.bytes + 12);
    else if (network_contains(six_to_four, address))
        address = address_of_v4(address.bytes + 2);

    for (size_t i = 0; i < COUNT_OF(special); i++)
        if (network_contains(special[i], address))
            return true;
    return !address_is_v4(address) && !network_contains(global_unicast, address);
}

bool guard_allows(const struct outbound_guard *guard, struct address address)
{
    return !guard_is_special(address) || networks_contain(guard->allowed, address);
}
