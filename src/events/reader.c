#include "events/reader.h"

#include <sys/param.h>

#include "config/settings.h"
#include "links/link_events.h"

/* A stretch is a run of ids that lies wholly inside an import, or wholly outside. Up to so many
 * changes and stored events are looked at in it, and so many are read, since each may be large. */
enum { STRETCH_SEEN_MAX = 4000, STRETCH_READ_MAX = 100, STRETCHES_PER_PAGE = 8 };

/* The few bytes that stand for a link in visits.counted grow by so much when they are shown. */
enum { PAGE_MAX_BYTES = 1 << 20, COUNTED_GROWTH = 50 };

#define OF_EDITS (EVENT_BIT(EVENT_LINK_CREATED) | EVENT_BIT(EVENT_LINK_UPDATED))
#define OF_QUOTAS (EVENT_BIT(EVENT_QUOTA_WARNING) | EVENT_BIT(EVENT_QUOTA_EXCEEDED))

struct reading {
    const struct event_query *query;
    struct event_page *page;
    size_t bytes;
};

static struct event_filter filter_of(const struct event_query *query)
{
    const struct caller *caller = query->caller;
    struct event_filter filter = { .types = query->types, .domains = caller->domains };

    if (caller->role == ROLE_AUTHOR) {
        filter.owner = caller->owner;
        filter.teams = caller->teams;
    }
    if (caller->role == ROLE_AUTHOR || caller->domains.len > 0)
        filter.types &= ~EVENT_BIT(EVENT_LINKS_IMPORTED);
    if (caller->role != ROLE_ADMIN || caller->domains.len > 0)
        filter.types &= ~OF_QUOTAS;
    return filter;
}

static bool is_full(const struct reading *r)
{
    return r->page->events.count == r->query->limit || r->bytes >= PAGE_MAX_BYTES;
}

static void take(struct task *task, struct reading *r, struct event event, int64_t imported_ms)
{
    if (imported_ms != 0 && event.type == EVENT_LINK_CREATED)
        event.at_ms = imported_ms;
    *arena_append(task->arena, &r->page->events) = event;
    r->bytes += event.data.len * (event.type == EVENT_VISITS_COUNTED ? COUNTED_GROWTH : 1);
    r->page->next = event.id;
}

/* Each list is whole for as long as fewer than room have been taken from the two. */
static enum status read_range(struct task *task, struct reading *r,
                              const struct event_filter *filter, int64_t imported_ms)
{
    const size_t room = MIN(r->query->limit - r->page->events.count, STRETCH_READ_MAX);
    struct events stored;
    struct links created = { 0 };
    size_t s = 0, c = 0;

    TRY(store_events_read(task, filter, room, &stored));
    if (filter->types & EVENT_BIT(EVENT_LINK_CREATED))
        TRY(store_events_read_creations(task, filter, room, &created));
    while (s + c < room && !is_full(r)) {
        if (s == stored.count && c == created.count) {
            r->page->next = filter->until;
            break;
        }

        const bool is_stored =
            c == created.count ||
            (s < stored.count && stored.items[s].id < event_id_of_change(created.items[c].id));
        take(task, r,
             is_stored ? stored.items[s++] : link_event_of_creation(task, &created.items[c++]),
             imported_ms);
    }
    return ST_OK;
}

static enum status read_stretch(struct task *task, struct reading *r, int64_t last)
{
    struct event_filter filter = filter_of(r->query);
    struct event_import import;

    filter.after = r->page->next;
    filter.until = MIN(last, filter.after + event_id_of_change(STRETCH_SEEN_MAX));
    TRY(store_event_import_after(task, filter.after, &import));

    const bool is_imported = import.until != 0 && import.after <= filter.after;
    if (import.until != 0)
        filter.until = MIN(filter.until, is_imported ? import.until : import.after);
    TRY(store_events_narrow(task, STRETCH_SEEN_MAX, &filter));
    if (is_imported && import.is_large && r->query->skips_large_imports)
        filter.types &= ~OF_EDITS;
    return read_range(task, r, &filter, is_imported ? import.at_ms : 0);
}

static enum status read_page(struct task *task, void *context)
{
    struct reading *r = context;
    const struct event_query *query = r->query;
    struct counter counter;

    TRY(store_counter_read(task, &counter));
    *r->page = (struct event_page){ .next = counter.events_after, .epoch = counter.epoch };
    if (query->after >= 0 && query->after < counter.events_after)
        return error_set(
            task->error, ST_GONE,
            "some of the events that came next are over %d days old, and no longer kept",
            (int)task->settings->event_retention_days);

    const int64_t last = MIN(event_last_id(&counter), query->until ?: INT64_MAX);
    if (query->after != EVENTS_FROM_OLDEST)
        r->page->next = query->after == EVENTS_FROM_NOW ? last : query->after;
    for (int i = 0; i < STRETCHES_PER_PAGE && !is_full(r) && r->page->next < last; i++)
        TRY(read_stretch(task, r, last));
    r->page->has_more = r->page->next < last;
    return ST_OK;
}

enum status reader_read(struct task *task, const struct event_query *query, struct event_page *out)
{
    return db_snapshot(task, read_page, &(struct reading){ .query = query, .page = out });
}
