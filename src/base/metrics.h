/* metrics.h: the instance's counters, in shared memory. One row gives index, name and help. */
#pragma once

#include <stdatomic.h>

#include "base/task.h"

/* clang-format off */
#define METRICS(X)                                             \
    X(REDIRECTS, "redirects_total",                            \
      "Links followed.")                                       \
    X(CREATED, "links_created_total",                          \
      "Links created.")                                        \
    X(MALFORMED, "malformed_total",                            \
      "Paths that no code could have, refused unread.")        \
    X(HOT_HITS, "hot_hits_total",                              \
      "Lookups answered by the hot cache.")                    \
    X(FILTER_REJECTS, "filter_rejects_total",                  \
      "Unknown codes answered by the Bloom filter.")           \
    X(MEMCACHED_HITS, "memcached_hits_total",                  \
      "Lookups answered by memcached.")                        \
    X(ABSENCE_HITS, "absence_hits_total",                      \
      "Cache hits that said: no such link.")                   \
    X(LINK_QUERIES, "link_queries_total",                      \
      "Lookups that read MariaDB.")                            \
    X(KEY_QUERIES, "key_queries_total",                        \
      "Key checks that read MariaDB.")                         \
    X(LOCK_WAITS, "lock_waits_total",                          \
      "Lookups that waited for another to fill the cache.")    \
    X(POLL_WAITS, "poll_waits_total",                          \
      "Misses that waited for a poll of MariaDB.")             \
    X(COMMITS, "commits_total",                                \
      "Transactions that wrote, or set out to write, links or keys.") \
    X(INDEXED, "links_indexed_total",                          \
      "Links written to the search index, or written again.")  \
    X(DATABASE_ERRORS, "database_errors_total",                \
      "Calls to MariaDB that failed.")                         \
    X(MEMCACHED_ERRORS, "memcached_errors_total",              \
      "Calls to memcached that failed.")                       \
    X(SHED, "shed_total",                                      \
      "Requests refused because a worker's queues were full.") \
    X(BAD_PEERS, "bad_peers_total",                            \
      "FastCGI connections dropped as malformed or stalled.")  \
    X(WORKER_DEATHS, "worker_deaths_total",                    \
      "Workers that died and were replaced.")                  \
    X(RELOADS, "reloads_total",                                \
      "Times that a process took up new settings.")            \
    X(LOG_LINES_DROPPED, "log_lines_dropped_total",            \
      "Log lines lost because nothing was reading them.")      \
    X(VISIT_BATCHES, "visit_batches_total",                    \
      "Batches of visits written to MariaDB.")                 \
    X(VISIT_DETAILS_LOST, "visit_details_lost_total",          \
      "Visits that a full buffer counted only in totals.")     \
    X(VISITS_LOST, "visits_lost_total",                        \
      "Visits that a full buffer could not count at all.")     \
    X(USAGE_BATCHES, "usage_batches_total",                    \
      "Batches of clients' usage written to MariaDB.")         \
    X(CHECK_REQUESTS, "check_requests_total",                  \
      "Requests to targets, for checks and titles.")           \
    X(CHECKS_REFUSED, "check_refusals_total",                  \
      "Those not sent, because of outbound_networks.")         \
    X(CHECKS_EXCUSED, "check_excuses_total",                   \
      "Those that failed while no host was answering.")       \
    X(CHECKS, "checks_total",                                  \
      "Checks of links.")                                      \
    X(CHECKS_FAILED, "check_failures_total",                   \
      "Checks in which a target failed.")                      \
    X(BROKEN, "links_broken_total",                            \
      "Times that a link was found broken.")                   \
    X(RECOVERED, "links_recovered_total",                      \
      "Times that a broken link was found to work.")           \
    X(TITLES, "titles_fetched_total",                          \
      "Links that were given their page's title.")             \
    X(WEBHOOK_DELIVERIES, "webhook_deliveries_total",          \
      "Requests that a webhook's receiver accepted.")          \
    X(WEBHOOK_FAILURES, "webhook_failures_total",              \
      "Requests to a webhook's receiver that failed.")         \
    X(QUOTA_REFUSALS, "quota_refusals_total",                  \
      "Requests refused because a quota was used up.")         \
    X(BLOCKED, "blocked_total",                                \
      "Requests refused because their client is blocked.")     \
    X(OUTCOMES, "outcomes_total",                              \
      "Outcomes of guarded requests that were reported.")      \
    X(LIMITED, "limited_total",                                \
      "Requests refused by the limiter.")                      \
    X(DELAYED, "delayed_total",                                \
      "Requests that the limiter made wait.")
/* clang-format on */

/* Upper bounds of the latency histogram. */
static const int64_t latency_bounds_us[] = { 50,    100,    250,    1000,    2500,   10000,
                                             25000, 100000, 250000, 1000000, 5000000 };

#define AS_ID(id, name, help) METRIC_##id,
enum metric { METRICS(AS_ID) METRIC_COUNT };
#undef AS_ID

enum { LATENCY_BOUNDS = COUNT_OF(latency_bounds_us) };

struct metrics {
    _Atomic int64_t count[METRIC_COUNT];
    _Atomic int64_t latency[LATENCY_BOUNDS + 1]; /* Not cumulative; the last is unbounded. */
    _Atomic int64_t latency_sum_ns;
    _Atomic int64_t unindexed; /* The changes that the indexer last found waiting. */
};

_Static_assert(ATOMIC_LLONG_LOCK_FREE == 2, "counters are shared by processes");

static inline void metrics_add(const struct task *task, enum metric metric, int64_t amount)
{
    atomic_fetch_add_explicit(&task->shared->metrics->count[metric], amount, memory_order_relaxed);
}

static inline void metrics_count(const struct task *task, enum metric metric)
{
    metrics_add(task, metric, 1);
}
