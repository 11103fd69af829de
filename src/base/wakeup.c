#include "base/wakeup.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

void wakeup_signal(struct wakeup *wakeup)
{
    if (!wakeup->is_signalled && !atomic_exchange(&wakeup->is_signalled, 1))
        syscall(SYS_futex, &wakeup->is_signalled, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
}

void wakeup_wait(struct wakeup *wakeup, int64_t timeout_ns)
{
    struct timespec timeout = { .tv_sec = timeout_ns / NS_PER_S, .tv_nsec = timeout_ns % NS_PER_S };

    syscall(SYS_futex, &wakeup->is_signalled, FUTEX_WAIT, 0, &timeout, NULL, 0);
    wakeup->is_signalled = 0;
}
