/* verdict.h: what the end of one request says about a target. */
#pragma once

#include "outbound/pool.h"

enum health_verdict {
    HEALTH_SKIPPED, /* It may not be visited, or its answer means nothing. */
    HEALTH_WORKS,
    HEALTH_POSTPONED, /* Nothing is known yet; ask again soon. */
    HEALTH_FAILS,
};

struct target_result {
    enum health_verdict verdict;
    int status;          /* 0 if there was no reply. */
    struct slice remark; /* For people. Empty if it simply works. */
    int64_t pause_ms;    /* For which its host wants to be left alone. */
    bool is_excused;     /* It fails, but perhaps because of an outage. */
};

/* A redirect works, as far as this goes. */
struct target_result verdict_of(const struct outbound_result *result, int64_t unix_ms,
                                struct arena *arena);

/* When so many hosts in a row are silent, the fault is taken to be in Runnel's own network. */
enum { OUTAGE_HOSTS = 8 };

/* All zeros is a network that works. */
struct outage {
    int64_t silent_hosts[OUTAGE_HOSTS];
    size_t count;
};

/* Notes a host that has not replied. True if the fault may well not be its own. */
bool outage_excuses(struct outage *outage, int64_t host);

/* Any host has replied. */
static inline void outage_end(struct outage *outage)
{
    outage->count = 0;
}
