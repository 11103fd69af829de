/* wakeup.h: wakes a thread that may be in another process. It has no lock to be left holding. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

struct wakeup {
    _Atomic uint32_t is_signalled;
};

void wakeup_signal(struct wakeup *wakeup);

/* Returns once the bell has rung, even if that was before this call, or after the timeout. One
 * thread waits on a bell. */
void wakeup_wait(struct wakeup *wakeup, int64_t timeout_ns);
