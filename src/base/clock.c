#include "base/clock.h"

#include <errno.h>
#include <time.h>

static int64_t read_ns(clockid_t clock)
{
    struct timespec now;

    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

int64_t clock_ns(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

struct moment clock_now(void)
{
    return (struct moment){ .ns = clock_ns(), .unix_ms = read_ns(CLOCK_REALTIME) / NS_PER_MS };
}

void clock_sleep(int64_t duration_ns)
{
    struct timespec left = { .tv_sec = duration_ns / NS_PER_S, .tv_nsec = duration_ns % NS_PER_S };

    while (nanosleep(&left, &left) != 0 && errno == EINTR)
        continue;
}
