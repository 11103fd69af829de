/* throttle.h: the limiter's two stages of an exchange. */
#pragma once

#include "http/exchange.h"

/* After routing, before the key is checked. Delays the request, or refuses it with ST_LIMITED. */
step_fn throttle_enter;

/* After the handler, or after any failure, which x->status then tells. May fail with ST_LIMITED,
 * which replaces the reply. A redirect to not_found_url has the status ST_NOT_FOUND too. */
step_fn throttle_leave;

/* Charges one attempt at a link's password. ST_LIMITED, with Retry-After set: too many. */
MUST_CHECK enum status throttle_password(struct exchange *x, int64_t link_id);
