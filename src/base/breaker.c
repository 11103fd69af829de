#include "base/breaker.h"

#include <sys/param.h>

#include "base/log.h"

bool breaker_is_open(const struct breaker *breaker)
{
    return breaker->failures >= BREAKER_FAILURES;
}

bool breaker_admit(struct breaker *breaker, int64_t now_ns)
{
    if (!breaker_is_open(breaker))
        return true;

    const int64_t pause_ns = breaker->pause_ns;
    int64_t retry_at_ns = breaker->retry_at_ns;
    if (now_ns < retry_at_ns ||
        !atomic_compare_exchange_strong(&breaker->retry_at_ns, &retry_at_ns, now_ns + pause_ns))
        return false;
    breaker->pause_ns = pause_ns + pause_ns / 4;
    return true;
}

void breaker_succeeded(struct breaker *breaker, struct slice server)
{
    if (breaker->failures > 0 && atomic_exchange(&breaker->failures, 0) >= BREAKER_FAILURES)
        log_info("backend_up", log_text("server", server));
}

void breaker_failed(struct breaker *breaker, struct slice server, const char *cause,
                    int64_t pause_max_ns, int64_t now_ns)
{
    const int64_t grown_ns = breaker_is_open(breaker) ? breaker->pause_ns : BREAKER_PAUSE_NS;
    const int64_t pause_ns = MIN(grown_ns, pause_max_ns);

    breaker->pause_ns = pause_ns;
    breaker->retry_at_ns = now_ns + pause_ns;
    if (++breaker->failures == BREAKER_FAILURES)
        log_error("backend_down", log_text("server", server), log_str("cause", cause));
}

void breakers_retry_now(struct breakers *breakers)
{
    for (size_t i = 0; i < SERVERS_MAX; i++) {
        breakers->database[i].retry_at_ns = 0;
        breakers->memcached[i].retry_at_ns = 0;
    }
}
