/* publisher.h: moves the pending events that are due into the feed. Any process may do so. */
#pragma once

#include "base/task.h"

/* Takes the counter's lock for a few milliseconds, and only if something is due. *has_more: it has
 * left some for the next call. */
MUST_CHECK enum status publisher_run(struct task *task, bool *has_more);
