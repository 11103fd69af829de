#include "base/bell.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "base/clock.h"

void bell_ring(struct bell *bell)
{
    if (!bell->rung && !atomic_exchange(&bell->rung, 1))
        syscall(SYS_futex, &bell->rung, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
}

void bell_wait(struct bell *bell, int64_t timeout_ns)
{
    struct timespec timeout = { .tv_sec = timeout_ns / NS_PER_S, .tv_nsec = timeout_ns % NS_PER_S };

    syscall(SYS_futex, &bell->rung, FUTEX_WAIT, 0, &timeout, NULL, 0);
    bell->rung = 0;
}
