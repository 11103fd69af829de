/* flush.h: the keeper's side of the visit buffer. One thread of one process calls these at a
 * time. It may be killed anywhere, and another then carries on, writing no visit twice. */
#pragma once

#include "base/task.h"

/* Writes all totals and a share of the details, and removes what has expired. Returns the
 * nanoseconds until the next round. */
int64_t visits_flush(struct task *task);

/* Writes all that the buffer holds, unless MariaDB fails. */
void visits_flush_all(struct task *task);
