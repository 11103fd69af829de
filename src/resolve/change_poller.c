#include "resolve/change_poller.h"

#include "base/log.h"

enum { STAMPS_PER_ROUND = 10000 };

/* Together under CACHE_FRESH_NS, so that a hung MariaDB is known to be failing before the cache
 * state goes stale, and no cached link waits on it. */
#define POLL_INTERVAL_NS (200 * NS_PER_MS)
enum { POLL_TIMEOUT_MS = 650 };

#define SCAN_IDLE_NS (100 * NS_PER_MS)
enum { SCAN_TIMEOUT_MS = 30000 };

static bool has_gone_back(const struct cache_state *cache_state, struct counter counter)
{
    return counter.epoch < cache_state->epoch ||
           (counter.epoch == cache_state->epoch && counter.last_change < cache_state->position);
}

static enum status read_counter(struct task *task, struct counter *counter)
{
    struct cache_state *cache_state = task->shared->cache_state;

    db_set_timeout(task->db, POLL_TIMEOUT_MS);
    enum status status = store_counter_read(task, counter);
    db_set_timeout(task->db, 0);
    TRY(status);

    cache_state->failed_ns = 0;
    if (has_gone_back(cache_state, *counter)) {
        cache_mark_stale(cache_state);
        log_warning("database_went_back", log_int("followed_to", cache_state->position),
                    log_int("now_at", counter->last_change));
        TRY(store_counter_renew(task, counter->epoch, cache_state->epoch));
        TRY(store_counter_read(task, counter));
    }
    if (counter->epoch != cache_state->epoch)
        cache_reset(cache_state, *counter);
    return ST_OK;
}

static enum status poll_once(struct task *task, bool *caught_up)
{
    struct cache_state *cache_state = task->shared->cache_state;
    struct counter counter;

    TRY(read_counter(task, &counter));
    cache_apply_key_change(cache_state, counter.keys_change);

    int64_t reached = counter.last_change;
    if (cache_state->position < reached) {
        struct link_stamp stamp = { 0 };
        TRY(store_stamps(task, STAMPS_BY_CHANGE, cache_state->position, STAMPS_PER_ROUND));
        while (store_next_stamp(task, &stamp))
            cache_apply_change(task->shared, &stamp);
        if (db_row_count(task) == STAMPS_PER_ROUND && stamp.change < reached)
            reached = stamp.change;
        cache_state->position = reached;
    }
    *caught_up = reached == counter.last_change;
    return ST_OK;
}

int64_t change_poller_poll(struct task *task)
{
    struct cache_state *cache_state = task->shared->cache_state;
    bool caught_up;

    if (poll_once(task, &caught_up) != ST_OK)
        cache_state->failed_ns = clock_ns();
    else if (caught_up)
        cache_state->polled_ns = task->now.ns;
    else
        return 0;
    return POLL_INTERVAL_NS;
}

int64_t change_poller_scan(struct task *task)
{
    struct cache_state *cache_state = task->shared->cache_state;
    const int64_t epoch = cache_state->epoch;
    struct link_stamp stamp = { 0 };

    if (epoch == 0 || cache_state->built_epoch == epoch)
        return SCAN_IDLE_NS;
    if (cache_state->scanning_epoch != epoch) {
        cache_state->scanned_id = 0;
        cache_state->scanning_epoch = epoch;
    }

    db_set_timeout(task->db, SCAN_TIMEOUT_MS);
    if (store_stamps(task, STAMPS_BY_ID, cache_state->scanned_id, STAMPS_PER_ROUND) != ST_OK)
        return SCAN_IDLE_NS;
    while (cache_state->epoch == epoch && store_next_stamp(task, &stamp))
        cache_apply_change(task->shared, &stamp);
    cache_state->scanned_id = stamp.id;

    if (db_row_count(task) < STAMPS_PER_ROUND || stamp.id >= cache_state->start) {
        cache_state->built_epoch = epoch;
        log_info("filter_built", log_int("last_change", cache_state->position));
    }
    return 0;
}
