/* guard.h: which addresses may be connected to on the word of a user, who could otherwise have
 * Runnel reach the servers behind its firewall. These functions are pure. */
#pragma once

#include "base/address.h"

struct outbound_guard {
    struct networks allowed;
    const char *setting; /* That lists them, for the error. */
};

/* Whether it is anything but an ordinary host of the Internet: in one of IANA's special-purpose
 * registries, multicast or reserved. An address of NAT64 (64:ff9b::/96) or 6to4 is judged by the
 * IPv4 address within it. */
bool guard_is_special(struct address address);

/* Whether it is ordinary, or among the allowed networks. Allowing an IPv4 network does not allow
 * the NAT64 and 6to4 addresses that contain it, since those lead to a gateway's own networks. */
bool guard_allows(const struct outbound_guard *guard, struct address address);
