/* proxy_warnings.h: warns of a proxy whose clients cannot be told apart. They then all share one
 * bucket of the limiter, a mistake that is hard to spot. Each warning is given once for an
 * instance. */
#pragma once

#include "http/exchange.h"

void proxy_warnings_check(const struct exchange *x);
