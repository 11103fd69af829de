/* change_poller.h: the keeper's rounds that keep the view up to date. Each runs in one thread of
 * the instance, may be killed at any point, and returns the nanoseconds until it is next due. */
#pragma once

#include "resolve/cache_state.h"

/* Notes the changes since the last round. Ringing view.poll_wanted brings the next one forward. */
int64_t change_poller_poll(struct task *task);

/* Notes a part of the links from before the view's start. */
int64_t change_poller_scan(struct task *task);
