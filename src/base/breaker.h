/* breaker.h: stops every process from waiting on a server that is known to be down.
 *
 * After BREAKER_FAILURES in a row a breaker opens. It then lets one call through per pause, and
 * closes on the first success. Breakers live in shared memory and take no lock. */
#pragma once

#include <stdatomic.h>

#include "base/clock.h"
#include "base/slice.h"

enum { BREAKER_FAILURES = 3, SERVERS_MAX = 32 };
#define BREAKER_PAUSE_NS (500 * NS_PER_MS)

struct breaker {
    _Atomic int64_t failures;
    _Atomic int64_t retry_at_ns;
};

/* One for each server, in the order of the settings. */
struct breakers {
    struct breaker database[SERVERS_MAX];
    struct breaker memcached[SERVERS_MAX];
};

/* Asks to make a call. If the breaker is open, a yes uses up the one call of this pause. */
bool breaker_admit(struct breaker *breaker, int64_t now_ns);

bool breaker_is_open(const struct breaker *breaker);

/* Each logs the change of state, if it causes one. */
void breaker_succeeded(struct breaker *breaker, struct slice server);
void breaker_failed(struct breaker *breaker, struct slice server, const char *cause,
                    int64_t now_ns);
