/* matching_rules.h: what the [limit] rules ask of a request. The lists live in its arena. */
#pragma once

#include "http/exchange.h"
#include "limit/limiter.h"

/* Of the rules that every request fills, and as trials, of those that block. */
struct charges matching_rules_on_entry(struct exchange *x);

/* Of the rules that x->status fills. */
struct charges matching_rules_on_outcome(struct exchange *x);
