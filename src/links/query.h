/* query.h: turns a search as a caller wrote it into one that the store can run. */
#pragma once

#include "links/search.h"
#include "store/search.h"

enum { QUERY_VALUE_MAX_BYTES = 500 };

/* *out matches only what the caller may know of. ST_INVALID names the filter at fault.
 * ST_FORBIDDEN: an author asked for another owner's links. */
MUST_CHECK enum status query_read(struct task *task, const struct caller *caller,
                                  struct form filters, struct query *out);
