#include "links/change.h"

#include "base/metrics.h"
#include "links/present.h"
#include "links/terms.h"
#include "resolve/cache_state.h"
#include "store/history.h"
#include "store/terms.h"

struct touched {
    const struct link *link;
    struct touched *next;
};

struct change {
    enum status (*work)(struct task *, struct change *, void *);
    void *context;

    struct counter counter;
    struct touched *touched;
    size_t touched_count;
    bool warms_cache, is_complete;
};

size_t change_cost(const struct link *link)
{
    enum { LINK_ROW_COST = 4 };

    return LINK_ROW_COST + terms_estimate(link);
}

int64_t change_number(struct change *change)
{
    return ++change->counter.last_change;
}

void change_keys(struct change *change)
{
    change->counter.keys_change = change_number(change);
}

void change_warm_cache(struct change *change)
{
    change->warms_cache = true;
}

static void stamp(struct task *task, struct change *change, struct link *link)
{
    struct touched *touched = arena_take(task->arena, sizeof *touched);

    *touched = (struct touched){ link, change->touched };
    change->touched = touched;
    change->touched_count++;
    link->change = change_number(change);
    link->terms = terms_of(link, task->arena);
}

enum status change_insert(struct task *task, struct change *change, struct link *const *links,
                          size_t count)
{
    if (count == 0)
        return ST_OK;
    for (size_t i = 0; i < count; i++) {
        stamp(task, change, links[i]);
        links[i]->id = links[i]->change;
        links[i]->edited = false;
    }
    TRY(store_links_insert(task, links, count));
    return store_terms_add(task, links, count);
}

static enum status replace(struct task *task, const struct link *before, struct link *after)
{
    after->edited = true;
    TRY(store_link_replace(task, before->id, after));
    if (before->id == after->id && before->created_ms == after->created_ms &&
        slice_equal(before->terms, after->terms))
        return ST_OK;
    TRY(store_terms_remove(task, before));
    return store_terms_add(task, &after, 1);
}

enum status change_succeed(struct task *task, struct change *change, const struct link *tombstone,
                           struct link *link)
{
    stamp(task, change, link);
    link->id = link->change;

    /* Or an author could wipe a link's history by deleting it and making it again. */
    if (!tombstone->freed)
        TRY(store_history_inherit(task, tombstone, link,
                                  present_difference(task, tombstone, link)));
    return replace(task, tombstone, link);
}

enum status change_update(struct task *task, struct change *change, const struct caller *caller,
                          const char *action, const struct link *before, struct link *after)
{
    struct slice previous = present_difference(task, before, after);

    if (previous.len == 0)
        return ST_OK;
    stamp(task, change, after);
    after->updated_ms = task->now.unix_ms;
    TRY(replace(task, before, after));

    const struct history_entry entry = {
        .link_id = after->id,
        .change = after->change,
        .at_ms = after->updated_ms,
        .by = caller->name,
        .action = slice_of(action),
        .previous = previous,
    };
    return store_history_add(task, &entry, 1);
}

static enum status attempt(struct task *task, void *context)
{
    struct change *change = context;

    *change = (struct change){ .work = change->work, .context = change->context };
    TRY(store_counter_lock(task, &change->counter));

    const int64_t first = change->counter.last_change;
    TRY(change->work(task, change, change->context));
    if (change->counter.last_change > first)
        TRY(store_counter_write(task, change->counter));
    change->is_complete = true;
    return ST_OK;
}

static void apply_to_caches(const struct task *task, const struct change *change)
{
    struct cache_state *cache_state = task->shared->cache_state;

    if (cache_state->epoch != change->counter.epoch)
        cache_mark_stale(cache_state);
    cache_apply_key_change(cache_state, change->counter.keys_change);
    for (const struct touched *t = change->touched; t; t = t->next)
        cache_apply_link(task->shared, t->link);
}

static void warm_cache(struct task *task, const struct change *change)
{
    struct cache_item *items = arena_new(task->arena, struct cache_item, change->touched_count);
    size_t count = 0;

    for (const struct touched *t = change->touched; t; t = t->next) {
        struct record record = record_of(t->link, t->link->change);
        items[count++] = record_cache_item(task, change->counter.epoch, t->link->key, &record);
    }
    cache_set(task, items, count);
}

enum status change_run(struct task *task,
                       enum status (*work)(struct task *, struct change *, void *), void *context)
{
    struct change change = { .work = work, .context = context };
    const enum status status = db_transact(task, attempt, &change);

    /* A COMMIT that seems to fail may have worked. If it has not, this costs some cache misses. */
    if (change.is_complete)
        apply_to_caches(task, &change);
    TRY(status);
    metrics_count(task, METRIC_COMMITS);
    if (change.warms_cache && change.touched_count > 0)
        warm_cache(task, &change);

    /* The workers that have taken over cannot be notified, and must be given time to poll. */
    if (task->shared->cache_state->abandoned)
        clock_sleep(CACHE_FRESH_NS);
    return ST_OK;
}
