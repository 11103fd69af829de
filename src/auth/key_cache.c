#include "auth/key_cache.h"

#include <string.h>

#include "base/metrics.h"
#include "resolve/cache_state.h"
#include "resolve/hot_cache.h"

/* A cached value starts with the number of the change at which it was read. */
static bool read_cached(struct task *task, struct hash identity, struct slice *out)
{
    const struct cache_state *cache_state = task->shared->cache_state;
    const struct cache_snapshot snapshot = cache_take_snapshot(cache_state, task->now.ns);
    struct slice value;
    int64_t read_at;

    if (snapshot.trust == TRUST_NOTHING ||
        !hot_cache_get(task->shared->hot, cache_hot_key(identity, snapshot.epoch), task->arena,
                       &value))
        return false;
    memcpy(&read_at, value.ptr, sizeof read_at);
    *out = slice_skip(value, sizeof read_at);
    return read_at >= cache_state->keys_min_version;
}

enum status key_cache_get(struct task *task, struct slice kind, struct slice about,
                          key_query_fn *query, struct slice *out)
{
    const struct hash identity = cache_identity(task->shared, (struct link_key){ kind, about });
    struct text value = text_in(task->arena);
    struct counter counter;

    if (read_cached(task, identity, out))
        return ST_OK;
    if (!task->db)
        return ST_NOT_FOUND;

    metrics_count(task, METRIC_KEY_QUERIES);
    TRY(query(task, about, &counter, out));
    text_add(&value, BYTES_OF(counter.last_change));
    text_add(&value, *out);
    hot_cache_put(task->shared->hot, cache_hot_key(identity, counter.epoch), text_slice(&value));
    return ST_OK;
}
