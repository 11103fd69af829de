/* endpoint.h: where a server is: /a/socket, HOST, HOST:PORT or [IPV6]:PORT. */
#pragma once

#include "base/slice.h"

struct endpoint {
    char name[256]; /* The path, or the host without brackets. */
    uint16_t port;  /* 0 for a path. */
};

/* With a default_port of 0, a host needs a port of its own. */
bool endpoint_parse(struct slice text, uint16_t default_port, struct endpoint *out);
