/* standing.h: asks MariaDB whether a caller still has the rights that were cached for it. */
#pragma once

#include "links/caller.h"

/* Within a change to people or keys, which would outlast rights that were taken away a moment ago.
 * ST_FORBIDDEN: the caller's role has changed, or its key or session is gone. */
MUST_CHECK enum status standing_confirm(struct task *task, const struct caller *caller);
