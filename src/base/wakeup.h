/* wakeup.h: wakes a thread that may be in another process. It has no lock to be left holding. */
#pragma once

#include <stdatomic.h>
#include <stdint.h>

struct wakeup {
    _Atomic uint32_t is_signalled;
};

void wakeup_signal(struct wakeup *wakeup);

/* Returns once it is signalled, even if that was before this call, or after the timeout. Only one
 * thread may wait on it. */
void wakeup_wait(struct wakeup *wakeup, int64_t timeout_ns);
