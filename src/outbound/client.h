/* client.h: one HTTP request to another party's server, through libcurl.
 *
 * It blocks, so a handler calls it in the outbound lane. It speaks only HTTP and HTTPS, checks
 * certificates, and keeps no connection or cookie. It goes wherever it is sent: a caller that has
 * its URL from a user must judge the address first. libcurl's variables, such as https_proxy, hold
 * except for loopback. */
#pragma once

#include <stdatomic.h>

#include "base/address.h"
#include "base/task.h"
#include "url/url.h"

struct outbound_guard {
    struct networks allowed;
    const char *setting; /* That lists them, for the error. */
};

struct outbound_request {
    const char *method; /* NULL: GET. */
    struct slice url;
    struct slices headers; /* Each is "Name: value". */
    struct slice body;

    /* Unless NULL, the connection goes to this host and port. Those of url are then only sent as
     * the Host header, and expected in the certificate. */
    const struct url *server;

    /* Unless NULL, no connection is made to a special address outside its networks. */
    const struct outbound_guard *guard;

    int64_t deadline_ns;            /* For all of it, by clock_ns. */
    size_t reply_max_bytes;         /* Of the reply's body. */
    int redirects_max;              /* With 0, a redirect is a reply like any other. */
    struct slice ca_file;           /* Empty: the system's authorities. */
    const atomic_bool *is_unwanted; /* Ends the call within a second. May be NULL. */
};

struct outbound_reply {
    int status;
    struct slice body;                  /* In the task's arena. A NUL follows. */
    struct slice location, retry_after; /* These headers as they were sent, or empty. */
};

/* ST_OK for a whole reply of any status. ST_INVALID: the URL or a header cannot be sent.
 * ST_TOO_LARGE, or ST_UNAVAILABLE: there is no whole reply. The error names the host. */
MUST_CHECK enum status outbound_call(struct task *task, const struct outbound_request *request,
                                     struct outbound_reply *out);
