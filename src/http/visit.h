/* visit.h: counts a redirect as a visit. */
#pragma once

#include "http/exchange.h"

/* Touches only shared memory, and cannot fail. */
void visit_count(struct exchange *x, int64_t link_id);
