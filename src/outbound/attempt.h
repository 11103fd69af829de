/* attempt.h: one libcurl transfer, with the request's limits and guard. */
#pragma once

#include <curl/curl.h>

#include "base/text.h"
#include "outbound/request.h"

enum attempt_route {
    ROUTE_BY_NAME, /* To the host's name, through the environment's proxy if there is one. */
    ROUTE_DIRECT,  /* Through no proxy, to an address of the host that the guard allows. */
    ROUTE_FRESH,   /* The same, but never on a kept connection. */
    ROUTE_LOOKUP,  /* Nowhere: it only lists the host's addresses that the guard allows. */
    ROUTE_PINNED,  /* To a given address, in a tunnel if the environment has a proxy for it. */
};

struct addresses {
    struct address *items;
    size_t count;
};

struct attempt {
    /* The caller zeroes the whole, and then sets these. */
    const struct outbound_request *request;
    const struct url *url; /* The request's, parsed. */
    struct arena *arena;
    enum attempt_route route;
    struct addresses pinned; /* ROUTE_PINNED takes the first, and leaves time for the others. */

    /* What has happened. */
    struct addresses allowed, refused; /* Of those that the guard was asked about. */
    bool was_sent;
    bool has_skipped_proxy;      /* It is pinned, and no_proxy has sent it straight there. */
    bool met_refused_connection; /* A kept one, to an address that this guard does not allow. */

    CURL *handle; /* For a multi handle to run. NULL unless the attempt is open. */
    struct curl_slist *headers, *connect_to;
    CURLcode setup; /* The first failure to set an option. */
    char cause[CURL_ERROR_SIZE];
    size_t header_bytes;
    int status; /* 0 until the reply's headers have ended. */
    struct text body;
    bool is_body_too_large;
};

/* Makes the handle. The attempt must not move until it is closed, which it must be also after a
 * failure. */
MUST_CHECK enum status attempt_open(struct attempt *attempt, struct error *error);

/* Whether the request is unwanted, or all that is wanted of the reply has come. */
bool attempt_should_stop(const struct attempt *attempt);

/* What came of a transfer that libcurl has ended, or that was stopped. The reply is in the
 * attempt's arena. */
MUST_CHECK enum status attempt_result(struct attempt *attempt, CURLcode outcome,
                                      struct error *error, struct outbound_reply *out);

enum proxy_fault attempt_proxy_fault(const struct attempt *attempt, CURLcode outcome);

/* Accepts one that is not open. */
void attempt_close(struct attempt *attempt);
