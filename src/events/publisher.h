/* publisher.h: moves the pending events that are due into the feed. Any process may do so. */
#pragma once

#include "base/task.h"

/* Takes the counter's lock for a few milliseconds, and only if something is due. *has_more: it has
 * left some for the next call. */
MUST_CHECK enum status publisher_run(struct task *task, bool *has_more);

/* For the keeper: does that, and now and then deletes what is past event_retention_days. True if
 * there is more to do at once. *next_forget_ns begins as 0. */
bool publisher_round(struct task *task, int64_t *next_forget_ns);
