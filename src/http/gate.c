#include "http/gate.h"

/* mod_fcgid waits a second before it starts a process, and the first must still be busy then. */
#define WARM_UP_HOLD_NS (3 * NS_PER_S)

bool gate_is_warm_up(const struct request *request)
{
    return request->is_gate && slice_is(request_param(request, SLICE("RUNNEL_GATE")), "warm-up");
}

/* Exactly 200, and no Content-* header: to lighttpd and Apache a 204 is a refusal, and mod_fcgid
 * would give a Content-Length to the guarded application's reply. */
static enum status allow(struct exchange *x)
{
    return reply_empty(x, 200);
}

enum status handle_gate(struct exchange *x)
{
    if (gate_is_warm_up(&x->request))
        return exchange_wait(x, x->task.now.ns + WARM_UP_HOLD_NS, allow);
    return allow(x);
}

/* An authorizer's 429 is left as it is. nginx's auth_request would make a 500 of it. */
void gate_refuse(struct exchange *x)
{
    if (!x->request.is_authorizer)
        reply_empty(x, 403);
}
