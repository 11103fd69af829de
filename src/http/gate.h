/* gate.h: answers a web server that asks whether another application's request may go on. */
#pragma once

#include "http/exchange.h"

/* Runs once the limiter has let the request through. */
step_fn handle_gate;

/* Puts a refusal in the form that the asking server understands. */
void gate_refuse(struct exchange *x);

/* Whether RUNNEL_GATE is "warm-up": no rule applies, and the request is held for a while.
 * mod_fcgid starts a process only when all are busy, so several of these at once grow its pool. */
bool gate_is_warm_up(const struct request *request);
