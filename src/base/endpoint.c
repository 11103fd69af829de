#include "base/endpoint.h"

#include <stdio.h>

#include "base/address.h"

enum { SOCKET_PATH_MAX_BYTES = 107 };

/* Leaves nothing, or a colon and what follows it, in *rest. */
static bool take_host(struct slice *rest, struct slice *out)
{
    struct address address;

    if (!slice_starts(*rest, SLICE("["))) {
        *out = slice_until(*rest, ":/ ");
        *rest = slice_skip(*rest, out->len);
        return true;
    }
    if (!slice_has(*rest, ']'))
        return false;
    *out = slice_skip(slice_cut(rest, ']'), 1);
    return address_parse(slice_until(*out, "%"), &address); /* A zone may follow. */
}

bool endpoint_parse(struct slice text, uint16_t default_port, struct endpoint *out)
{
    bool is_path = slice_starts(text, SLICE("/"));
    size_t max_bytes = is_path ? SOCKET_PATH_MAX_BYTES : sizeof out->name - 1;
    struct slice name = text;
    int64_t port = is_path ? 0 : default_port;

    if (!is_path) {
        if (!take_host(&text, &name))
            return false;
        if (text.len > 0 && (text.ptr[0] != ':' || !slice_to_int(slice_skip(text, 1), &port)))
            return false;
        if (port < 1 || port > UINT16_MAX)
            return false;
    }
    if (name.len == 0 || name.len > max_bytes || !slice_is_printable(name))
        return false;
    snprintf(out->name, sizeof out->name, "%.*s", SLICE_ARG(name));
    out->port = (uint16_t)port;
    return true;
}
