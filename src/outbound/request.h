/* request.h: an HTTP request to another party's server, and its reply. client.h sends one and
 * waits; pool.h sends many at once.
 *
 * Only HTTP and HTTPS are spoken, certificates are checked, no redirect is followed, no cookie is
 * kept and nothing is decompressed. libcurl's variables, such as https_proxy, hold, except that a
 * request without a guard goes straight to loopback. */
#pragma once

#include <stdatomic.h>

#include "outbound/guard.h"
#include "url/url.h"

enum { OUTBOUND_HEADERS_MAX_BYTES = 96 * 1024 }; /* Of a reply. */

/* Whether a guarded request has failed at the proxy, which then says nothing about its server. */
enum proxy_fault { PROXY_NO_FAULT, PROXY_UNREACHABLE, PROXY_REFUSES };

struct outbound_request {
    const char *method; /* NULL: GET. */
    struct slice url;
    struct slices headers; /* Each is "Name: value". */
    struct slice body;

    /* Unless NULL, the connection goes to this host and port. Those of url are then only sent as
     * the Host header, and expected in the certificate. */
    const struct url *server;

    /* Unless NULL, no connection is made to a special address outside its networks. A URL that
     * comes from a user needs one. */
    const struct outbound_guard *guard;

    int64_t deadline_ns;            /* For all of it, by clock_ns. */
    size_t reply_max_bytes;         /* Of the reply's body. */
    bool truncates_body;            /* A body that is longer, or breaks off, is no failure. */
    struct slice ca_file;           /* Empty: the system's authorities. */
    const atomic_bool *is_unwanted; /* Ends the call within a second. May be NULL. */
};

struct outbound_reply {
    int status;
    struct slice body;                                /* A NUL follows. */
    struct slice content_type, location, retry_after; /* These headers as sent, or empty. */

    /* For a 301, 302, 303, 307 or 308, its Location made absolute; otherwise empty. It is the
     * server's word: it may have any scheme, or be no URL at all. */
    struct slice redirect_url;
};
