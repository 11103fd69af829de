/* call.h: one request from start to end, as a series of attempts. A guarded request needs several
 * when there is a proxy, which would look up the name unchecked: one attempt lists the allowed
 * addresses, and the next have the proxy connect to them in turn. */
#pragma once

#include "outbound/attempt.h"

/* Starts as all zeros, and must not move. */
struct call {
    struct arena arena;
    struct outbound_request request; /* A copy. */
    struct url url;
    struct attempt attempt; /* Open until the call has ended. */

    /* Once it has ended. */
    enum status status;
    struct error error;
    enum proxy_fault proxy_fault;
    struct outbound_reply reply;
};

/* Both open the next attempt, or end the call. */
void call_begin(struct call *call, const struct outbound_request *request);
void call_continue(struct call *call, CURLcode outcome);

static inline bool call_has_ended(const struct call *call)
{
    return !call->attempt.handle;
}

void call_free(struct call *call);
