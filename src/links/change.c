#include "links/change.h"

#include "base/metrics.h"
#include "links/further_codes.h"
#include "links/link_events.h"
#include "links/link_health.h"
#include "links/present.h"
#include "resolve/cache_state.h"
#include "search/terms.h"
#include "store/history.h"
#include "store/instances.h"
#include "store/migrate.h"
#include "store/old_index.h"
#include "store/visits/summaries.h"

struct touched {
    const struct link *link;
    struct touched *next;
};

struct change {
    change_work_fn *work;
    void *context;

    struct counter counter;
    struct touched *touched;
    size_t touched_count;
    int64_t oldest_reader; /* As far as is known. */
    bool warms_cache, is_complete;
};

size_t change_cost(const struct link *link)
{
    enum { ROW_COST = 3, FURTHER_CODE_COST = 20, BYTES_PER_COST = 128 };
    size_t bytes = 0;

    FOR_LINK_FIELDS (field, FOR_SEARCH)
        bytes += field_text(link, field).len;
    return ROW_COST + bytes / BYTES_PER_COST +
           FURTHER_CODE_COST *
               (slice_count(link->further_codes, '\n') + (link->further_codes.len > 0));
}

int64_t change_number(struct change *change)
{
    return ++change->counter.last_change;
}

int64_t change_last_event(const struct change *change)
{
    return event_last_id(&change->counter);
}

int64_t change_last_number(const struct change *change)
{
    return change->counter.last_change;
}

void change_keys(struct change *change)
{
    change->counter.keys_change = change_number(change);
}

int64_t change_plans(struct change *change)
{
    return change->counter.plans_change = change_number(change);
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
    link->old_terms = link->old_host = SLICE("");
    if (change->counter.has_old_index)
        terms_set_old_fields(link, task->arena);
}

enum status change_admit(struct task *task, struct change *change, const struct link *link)
{
    FOR_LINK_FIELDS (field, ALL_FIELDS) {
        const int64_t schema = field->traits & NEEDS_PEOPLE    ? PEOPLE_SCHEMA
                               : field->traits & NEEDS_ROUTING ? ROUTING_SCHEMA
                                                               : 0;

        if (schema <= change->oldest_reader || !field_is_set(link, field))
            continue;

        const enum status status = store_instances_shut_out(task, schema);
        TRY(status == ST_CONFLICT ? error_blame(task->error, field->name, status) : status);
        change->oldest_reader = schema;
    }
    return ST_OK;
}

static enum status insert(struct task *task, struct change *change, struct link *const *links,
                          size_t count)
{
    for (size_t i = 0; i < count; i++) {
        stamp(task, change, links[i]);
        links[i]->id = links[i]->change;
    }
    TRY(store_links_insert(task, links, count));
    return change->counter.has_old_index ? old_index_add(task, links, count) : ST_OK;
}

static enum status replace(struct task *task, const struct change *change,
                           const struct link *before, struct link *after)
{
    after->edited = true;
    TRY(store_link_replace(task, before->id, after));
    return change->counter.has_old_index ? old_index_replace(task, before, after) : ST_OK;
}

static enum status succeed(struct task *task, struct change *change, const struct link *tombstone,
                           struct link *link)
{
    stamp(task, change, link);
    link->id = link->change;

    /* Inherited, or an author could wipe a link's history by deleting it and making it again.
     * That of a freed code could not be read any more, or erased. */
    if (tombstone->freed)
        TRY(store_history_remove(task, tombstone->id));
    else
        TRY(store_history_inherit(task, tombstone, link,
                                  present_difference(task, tombstone, link)));

    /* The feed may not have shown the deletion yet, and now never will. */
    TRY(store_summaries_edit(task,
                             &(struct summary_edit){ tombstone->id, .action = SUMMARY_REMOVE }, 1));
    return replace(task, change, tombstone, link);
}

/* Each counts as edited, since its code may have been the link's own. */
static enum status write_further_codes(struct task *task, struct change *change,
                                       struct row_changes rows)
{
    for (size_t i = 0; i < rows.count; i++) {
        const struct link *before = rows.items[i].before;
        struct link *after = &rows.items[i].after;

        after->edited = true;
        if (!before) {
            TRY(insert(task, change, &after, 1));
        } else if (before->target.len > 0) {
            TRY(succeed(task, change, before, after));
        } else {
            stamp(task, change, after);
            after->id = before->id;
            TRY(replace(task, change, before, after));
        }
    }
    return ST_OK;
}

static enum status add_further_codes(struct task *task, struct change *change,
                                     const struct link *link)
{
    struct row_changes rows;

    TRY(further_codes_changes(task, NULL, link, &rows));
    return write_further_codes(task, change, rows);
}

enum status change_insert(struct task *task, struct change *change, struct link *const *links,
                          size_t count)
{
    if (count == 0)
        return ST_OK;
    for (size_t i = 0; i < count; i++)
        links[i]->edited = false;
    TRY(insert(task, change, links, count));
    TRY(link_events_after_insert(task, links, count));
    for (size_t i = 0; i < count; i++)
        TRY(add_further_codes(task, change, links[i]));
    return ST_OK;
}

enum status change_succeed(struct task *task, struct change *change, const struct link *tombstone,
                           struct link *link)
{
    TRY(succeed(task, change, tombstone, link));
    TRY(link_events_after_insert(task, &link, 1));
    return add_further_codes(task, change, link);
}

static enum status update(struct task *task, struct change *change, const struct caller *caller,
                          const char *action, struct slice previous, const struct link *before,
                          struct link *after)
{
    struct row_changes further;

    TRY(further_codes_changes(task, before, after, &further));
    TRY(link_health_follow_edit(task, before, after));
    if (!link_key_equal(before->key, after->key))
        TRY(store_link_vacate(task, after->key));
    TRY(link_events_before_change(task, &change->counter, before));
    stamp(task, change, after);
    after->updated_ms = task->now.unix_ms;
    TRY(replace(task, change, before, after));
    TRY(write_further_codes(task, change, further));

    const struct history_entry entry = {
        .link_id = after->id,
        .change = after->change,
        .at_ms = after->updated_ms,
        .by = caller->name,
        .action = slice_of(action),
        .previous = previous,
    };
    TRY(store_history_add(task, &entry, 1));
    return link_events_after_change(
        task, &(struct link_edit){ before, after,
                                   after->deleted ? EVENT_LINK_DELETED : EVENT_LINK_UPDATED,
                                   caller->name, previous });
}

enum status change_update(struct task *task, struct change *change, const struct caller *caller,
                          const char *action, const struct link *before, struct link *after)
{
    const struct slice previous = present_difference(task, before, after);

    return previous.len > 0 ? update(task, change, caller, action, previous, before, after) : ST_OK;
}

enum status change_health(struct task *task, struct change *change, const struct link *before,
                          struct link *after)
{
    const bool has_broken = link_has_broken(before, after);
    const enum event_type type = has_broken ? EVENT_LINK_BROKEN : EVENT_LINK_RECOVERED;

    TRY(link_events_before_change(task, &change->counter, before));
    stamp(task, change, after);
    TRY(replace(task, change, before, after));
    if (!has_broken && !link_has_recovered(before, after))
        return ST_OK;
    return link_events_after_change(task, &(struct link_edit){ before, after, .type = type });
}

enum status change_erase(struct task *task, struct change *change, const struct caller *caller,
                         const struct link *before, bool frees_code, struct link *after)
{
    *after = (struct link){ .key = before->key,
                            .id = before->id,
                            .owner = before->owner,
                            .created_ms = before->created_ms,
                            .disabled = before->banned,
                            .banned = before->banned,
                            .deleted = true,
                            .freed = before->freed || frees_code };
    change_warm_cache(change);
    TRY(store_history_remove(task, before->id));
    TRY(store_link_add_used(task, before->id, -COUNT_MAX));
    return update(task, change, caller, HISTORY_ERASE, SLICE("{}"), before, after);
}

static enum status attempt(struct task *task, void *context)
{
    struct change *change = context;

    *change = (struct change){ .work = change->work, .context = change->context };
    TRY(store_counter_lock(task, &change->counter));

    const int64_t first = change->counter.last_change;
    TRY(change->work(task, change, change->context));
    if (change->counter.last_change > first)
        store_counter_write(task, change->counter);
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
        struct record record = record_of(t->link, t->link->change, task->arena);
        items[count++] =
            record_cache_item(task, change->counter.epoch, t->link->key, SPELLING_EXACT, &record);
    }
    cache_set(task, items, count);
}

enum status change_run(struct task *task, change_work_fn *work, void *context)
{
    struct change change = { .work = work, .context = context };
    const enum status status = db_transact(task, attempt, &change);

    /* A COMMIT that seems to fail may have worked. If it has not, this costs some cache misses. */
    if (change.is_complete && status != ST_CONFLICT)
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
