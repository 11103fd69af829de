/* lock.h: a lock in memcached, so that one request fills a cold entry while the others wait.
 * It saves work and guards nothing: memcached may lose it at any time. */
#pragma once

#include "cache/cache.h"

/* memcached's clock can skip a second, so less than this might expire at once. */
enum { LOCK_TTL_S = 3 };

struct lock {
    struct hash key;
    struct hash owner;
};

/* Locks the entry of that key. ST_CONFLICT: someone else holds it. */
MUST_CHECK enum status lock_take(struct task *task, struct hash key, struct lock *out);

/* Leaves alone a lock that has expired and gone to someone else. */
void lock_release(struct task *task, const struct lock *lock);
