/* cache.h: one thread's connections to the memcached servers. No handle may cross a fork.
 *
 * A key is a digest, so nobody's text reaches the protocol, and every host picks the same server
 * for it. ST_UNAVAILABLE: that server failed, its breaker is open, or none is configured. */
#pragma once

#include "base/task.h"

struct cache *cache_new(void);
void cache_free(struct cache *cache); /* Accepts NULL. */

struct cache_item {
    struct hash key;
    struct slice value; /* When read, in the task's arena; ptr is NULL for a miss. */
    uint64_t version;   /* From cache_get, for cache_swap. */
    int64_t ttl_s;      /* Up to 30 days; negative for "already expired". */
};

/* One round trip per server. Items of a server that fails stay misses. */
enum status cache_get(struct task *task, struct cache_item *items, size_t count);

/* One round trip per server. */
enum status cache_set(struct task *task, const struct cache_item *items, size_t count);

/* ST_CONFLICT: the key exists. */
MUST_CHECK enum status cache_add(struct task *task, const struct cache_item *item);

/* ST_CONFLICT: the value has changed or gone since it was read. */
MUST_CHECK enum status cache_swap(struct task *task, const struct cache_item *item);

/* Whether the server at that index in the settings answers. */
MUST_CHECK enum status cache_ping(struct task *task, size_t server);
