/* bell.h: wakes a thread that may be in another process. It has no lock to be left holding. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

struct bell {
    _Atomic uint32_t rung;
};

void bell_ring(struct bell *bell);

/* Returns once the bell has rung, even if that was before this call, or after the timeout. One
 * thread waits on a bell. */
void bell_wait(struct bell *bell, int64_t timeout_ns);
