#include "base/endpoint.h"

#include <stdio.h>

enum { SOCKET_PATH_MAX_BYTES = 107 };

bool endpoint_parse(struct slice text, uint16_t default_port, struct endpoint *out)
{
    bool is_path = slice_starts(text, SLICE("/")), is_ipv6 = slice_starts(text, SLICE("["));
    struct slice name = text;
    int64_t port = 0;

    if (!is_path) {
        struct slice rest = slice_skip(text, is_ipv6);
        name = slice_cut(&rest, is_ipv6 ? ']' : ':');
        if (is_ipv6 && slice_cut(&rest, ':').len > 0)
            return false;
        port = default_port;
        if ((rest.len > 0 && !slice_to_int(rest, &port)) || port < 1 || port > UINT16_MAX ||
            slice_has(name, '/') || slice_has(name, ' '))
            return false;
    }
    if (name.len == 0 || name.len > (is_path ? SOCKET_PATH_MAX_BYTES : sizeof out->name - 1))
        return false;
    snprintf(out->name, sizeof out->name, "%.*s", SLICE_ARG(name));
    out->port = (uint16_t)port;
    return true;
}
