/* access.h: who may use a route, and from where. */
#pragma once

#include "http/exchange.h"

/* The stage that sets x->caller, and holds it to the operation's access. */
step_fn access_check;

/* ST_FORBIDDEN if the client is outside management_networks. */
MUST_CHECK enum status access_check_network(struct exchange *x);

/* Adds the CORS headers, if the request is for the API and from an origin in cors_origins. True
 * if it is such an origin's preflight, which has then been answered. */
bool access_answer_cors(struct exchange *x);
