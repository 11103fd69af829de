/* create.h: how a request's new link gets into the transaction of all those that are waiting. */
#pragma once

#include "http/exchange.h"
#include "links/create.h"

/* Commits a prepared creation, which must last as long as the request's arena, and carries on with
 * step in the event loop. */
enum status create_submit(struct exchange *x, struct creation *creation, step_fn *step);
