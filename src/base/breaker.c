#include "base/breaker.h"

#include "base/log.h"

bool breaker_is_open(const struct breaker *breaker)
{
    return breaker->failures >= BREAKER_FAILURES;
}

bool breaker_admit(struct breaker *breaker, int64_t now_ns)
{
    if (!breaker_is_open(breaker))
        return true;

    int64_t retry_at_ns = breaker->retry_at_ns;
    return now_ns >= retry_at_ns &&
           atomic_compare_exchange_strong(&breaker->retry_at_ns, &retry_at_ns,
                                          now_ns + BREAKER_PAUSE_NS);
}

void breaker_succeeded(struct breaker *breaker, struct slice server)
{
    if (breaker->failures > 0 && atomic_exchange(&breaker->failures, 0) >= BREAKER_FAILURES)
        log_info("backend_up", log_text("server", server));
}

void breaker_failed(struct breaker *breaker, struct slice server, const char *cause, int64_t now_ns)
{
    breaker->retry_at_ns = now_ns + BREAKER_PAUSE_NS;
    if (++breaker->failures == BREAKER_FAILURES)
        log_error("backend_down", log_text("server", server), log_str("cause", cause));
}
