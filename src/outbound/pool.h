/* pool.h: many HTTP requests at once, on one thread, through libcurl's multi interface.
 * Connections are kept for later requests, if those requests' guards allow their addresses. */
#pragma once

#include "base/clock.h"
#include "outbound/request.h"

/* For one thread. libcurl is loaded by the first request. */
struct outbound_pool *outbound_pool_new(void);

/* Drops the requests that are in flight, without waiting for a name server. Accepts NULL. */
void outbound_pool_free(struct outbound_pool *pool);

/* Begins a request, and copies all that it points to but is_unwanted. It never waits, and each
 * request ends in exactly one result, also one that cannot be sent. */
void outbound_start(struct outbound_pool *pool, const struct outbound_request *request, void *tag);

struct outbound_result {
    void *tag;
    enum status status; /* As outbound_call's, in client.h. */
    struct error error;
    struct outbound_reply reply; /* In the arena that outbound_next was given. */
    int64_t took_ns;
    enum proxy_fault proxy_fault;
};

/* Works on all requests until one has ended, or for wait_ns. False if none has, and at once if
 * none is in flight. Requests make progress only during this call. */
bool outbound_next(struct outbound_pool *pool, int64_t wait_ns, struct arena *arena,
                   struct outbound_result *out);
