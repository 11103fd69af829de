#include "cache/lock.h"

#include <sodium.h>

enum status lock_take(struct task *task, struct hash key, struct lock *out)
{
    struct lock lock = { .key = { .low = ~key.low, .high = key.high } };

    randombytes_buf(&lock.owner, sizeof lock.owner);
    TRY(cache_add(task, &(struct cache_item){
                            .key = lock.key, .value = BYTES_OF(lock.owner), .ttl_s = LOCK_TTL_S }));
    *out = lock;
    return ST_OK;
}

/* A delete cannot be made conditional, but a swap for an expired value can. If either step fails,
 * the lock expires by itself. */
void lock_release(struct task *task, const struct lock *lock)
{
    struct task quiet = task_quiet(task);
    struct cache_item item = { .key = lock->key, .ttl_s = -1 };

    if (cache_get(&quiet, &item, 1) == ST_OK && slice_equal(item.value, BYTES_OF(lock->owner)))
        (void)!cache_swap(&quiet, &item);
}
