/* breaker.h: stops every process from waiting on a server that is known to be down.
 *
 * After BREAKER_FAILURES in a row a breaker opens. It then lets one call through per pause, each
 * pause a quarter longer than the last, and closes on the first success. Breakers live in shared
 * memory and take no lock. */
#pragma once

#include <stdatomic.h>

#include "base/clock.h"
#include "base/slice.h"

enum { BREAKER_FAILURES = 3, SERVERS_MAX = 32 };

/* The first pause, and the longest that suits most failures. */
#define BREAKER_PAUSE_NS (500 * NS_PER_MS)
#define BREAKER_PAUSE_MAX_NS (5 * NS_PER_S)

struct breaker {
    _Atomic int64_t failures;
    _Atomic int64_t retry_at_ns, pause_ns;
};

/* One for each server, in the order of the settings. */
struct breakers {
    struct breaker database[SERVERS_MAX];
    struct breaker memcached[SERVERS_MAX];
    atomic_bool database_is_read_only[SERVERS_MAX]; /* As it last said. */
};

/* Asks to make a call. If the breaker is open, a yes uses up the one call of this pause. */
bool breaker_admit(struct breaker *breaker, int64_t now_ns);

bool breaker_is_open(const struct breaker *breaker);

/* Each logs the change of state, if it causes one. The next pause is at most pause_max_ns. */
void breaker_succeeded(struct breaker *breaker, struct slice server);
void breaker_failed(struct breaker *breaker, struct slice server, const char *cause,
                    int64_t pause_max_ns, int64_t now_ns);

/* Ends every pause, for when an operator may have mended the cause. */
void breakers_retry_now(struct breakers *breakers);
