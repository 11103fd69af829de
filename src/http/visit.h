/* visit.h: counts a redirect as a visit. */
#pragma once

#include "http/exchange.h"

/* Neither touches more than shared memory, or can fail. The second counts what the first has noted,
 * if anything, in a later step. */
void visit_note(struct exchange *x, int64_t link_id);
void visit_count(const struct exchange *x);
