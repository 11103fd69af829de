#include "events/publisher.h"

#include "config/settings.h"
#include "events/imports.h"
#include "links/link_events.h"
#include "store/visits/counted.h"

enum { EVENTS_AT_ONCE = 50, MERGED_AT_ONCE = 500 };

#define FORGET_INTERVAL_NS (60 * NS_PER_S)

/* The pending events of these types that are due at one time become one. */
static struct slice (*const merges[EVENT_TYPE_COUNT])(struct slice, struct slice,
                                                      struct arena *) = {
    [EVENT_LINKS_IMPORTED] = imports_merge,
    [EVENT_VISITS_COUNTED] = counted_merge,
};

static struct pending_event *find_merged(struct pending_events events,
                                         const struct pending_event *event)
{
    for (size_t i = 0; merges[event->type] && i < events.count; i++)
        if (events.items[i].type == event->type && events.items[i].due_ms == event->due_ms)
            return &events.items[i];
    return NULL;
}

/* Shortens *due to those that the result covers. */
static struct pending_events merge(struct task *task, struct pending_events *due)
{
    struct pending_events merged = { 0 };

    for (size_t i = 0; i < due->count; i++) {
        const struct pending_event *event = &due->items[i];
        struct pending_event *same = find_merged(merged, event);

        if (same)
            same->data = merges[event->type](same->data, event->data, task->arena);
        else if (merged.count < EVENTS_AT_ONCE)
            *arena_append(task->arena, &merged) = *event;
        else
            due->count = i;
    }
    return merged;
}

static enum status read_links(struct task *task, struct pending_events events, struct links *out)
{
    int64_t ids[EVENTS_AT_ONCE];
    size_t count = 0;

    for (size_t i = 0; i < events.count; i++)
        if (events.items[i].link_id != 0)
            ids[count++] = events.items[i].link_id;
    TRY(store_links_by_id(task, ALL_FIELDS, ids, count, out));
    links_sort_by_id(*out);
    return ST_OK;
}

static enum status publish(struct task *task, struct counter *counter,
                           const struct pending_event *pending, struct links links)
{
    if (pending->link_id != 0) {
        const struct link *link = links_find_id(links, pending->link_id);
        return link ? link_events_publish(task, counter, pending, link) : ST_OK;
    }

    const struct event event = { event_take_id(counter), pending->due_ms, pending->type,
                                 .data = pending->data };
    return store_events_add(task, &event, 1);
}

static enum status publish_due(struct task *task, void *context)
{
    bool *has_more = context;
    struct counter counter;
    struct pending_events due;
    struct links links;

    TRY(store_counter_lock(task, &counter));
    TRY(store_pending_due(task, 0, MERGED_AT_ONCE, &due));
    *has_more = due.count > EVENTS_AT_ONCE;

    const struct pending_events merged = merge(task, &due);
    TRY(read_links(task, merged, &links));
    for (size_t i = 0; i < merged.count; i++)
        TRY(publish(task, &counter, &merged.items[i], links));
    store_counter_write(task, counter);
    return store_pending_remove(task, due);
}

enum status publisher_run(struct task *task, bool *has_more)
{
    struct pending_events due;

    *has_more = false;
    TRY(store_pending_due(task, 0, 1, &due));
    return due.count > 0 ? db_transact(task, publish_due, has_more) : ST_OK;
}

bool publisher_round(struct task *task, int64_t *next_forget_ns)
{
    const int64_t oldest_ms = task->now.unix_ms - task->settings->event_retention_days * DAY_MS;
    bool has_due, has_old = false;

    if (publisher_run(task, &has_due) != ST_OK)
        return false;
    if (task->now.ns >= *next_forget_ns &&
        (store_events_forget(task, oldest_ms, &has_old) != ST_OK || !has_old))
        *next_forget_ns = task->now.ns + FORGET_INTERVAL_NS;
    return has_due || has_old;
}
