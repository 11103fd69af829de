/* check_rate.h: keeps the checker's requests to check_host_rate for each host, to twice that for
 * all subdomains and ports of a domain, and to check_rate in all. Its buckets lie in the limiter's
 * table, so they outlast the keeper. */
#pragma once

#include "base/task.h"

/* What tells hosts apart: a digest of the name in a url.text, and of a port that is not usual. The
 * hosts of a domain have the same upper 32 bits. */
int64_t check_rate_host_of(struct slice url, struct arena *arena);

/* How long until a request may go to that host, and until one may go to any; 0 for now. */
int64_t check_rate_host_wait_ns(const struct task *task, int64_t host);
int64_t check_rate_total_wait_ns(const struct task *task);

/* Counts a request, for which both are 0. */
void check_rate_count(const struct task *task, int64_t host);

/* Lets no request go to that host for so long. */
void check_rate_pause(const struct task *task, int64_t host, int64_t pause_ms);
