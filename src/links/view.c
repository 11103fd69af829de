#include "links/view.h"

#include "links/filter.h"

/* Longer than the follower goes between two failures, so that an outage has no gaps, yet bounded,
 * so that a follower frozen during one does not excuse the caches for ever. */
#define FAILING_NS (4 * NS_PER_S)

struct sight view_sight(const struct view *view, int64_t now_ns)
{
    struct sight sight = { .polled_ns = view->polled_ns };
    int64_t failed_ns = view->failed_ns;

    sight.epoch = view->epoch;
    sight.built = sight.epoch != 0 && view->built_epoch == sight.epoch;
    if (view->abandoned)
        sight.trust = TRUST_NOTHING;
    else if (sight.polled_ns != 0 && now_ns - sight.polled_ns < VIEW_FRESH_NS)
        sight.trust = TRUST_ALL;
    else if (sight.epoch != 0 && failed_ns != 0 && now_ns - failed_ns < FAILING_NS)
        sight.trust = TRUST_LINKS;
    return sight;
}

struct hash view_identify(const struct shared *shared, struct link_key key)
{
    struct hash secret =
        key.domain.len > 0 ? hash_128(&shared->secret, key.domain) : shared->secret;

    return hash_128(&secret, key.code);
}

struct hash view_hot_key(struct hash identity, int64_t epoch)
{
    return (struct hash){ .low = identity.low, .high = identity.high ^ (uint64_t)epoch };
}

bool view_vouches(const struct view *view, struct sight sight, struct hash identity,
                  const struct record *record)
{
    const _Atomic int64_t *floors =
        record->link_id != 0 ? view->edit_floors : view->creation_floors;

    /* Until the scan ends, the floors know only of changes since the start. */
    if (sight.trust == TRUST_NOTHING || (!sight.built && record->read_at < view->start))
        return false;
    return (record->link_id != 0 && record->read_at >= view->last_edit) ||
           record->read_at >= floors[identity.low % VIEW_FLOORS];
}

static void raise_floor(_Atomic int64_t *floor, int64_t change)
{
    int64_t seen = *floor;

    while (seen < change && !atomic_compare_exchange_weak(floor, &seen, change))
        continue;
}

void view_note(const struct shared *shared, const struct link_stamp *stamp)
{
    struct hash identity = view_identify(shared, stamp->key);

    if (shared->filter)
        filter_add(shared->filter, identity);
    raise_floor(&shared->view->creation_floors[identity.low % VIEW_FLOORS], stamp->change);
    if (stamp->edited) {
        raise_floor(&shared->view->last_edit, stamp->change);
        raise_floor(&shared->view->edit_floors[identity.low % VIEW_FLOORS], stamp->change);
    }
}

void view_note_link(const struct shared *shared, const struct link *link)
{
    view_note(shared, &(struct link_stamp){ link->id, link->change, link->key, link->edited });
}

void view_note_links(const struct shared *shared, struct links links)
{
    for (size_t i = 0; i < links.count; i++)
        view_note_link(shared, &links.items[i]);
}

void view_note_keys(struct view *view, int64_t change)
{
    raise_floor(&view->keys_floor, change);
}

void view_doubt(struct view *view)
{
    view->polled_ns = 0;
    view->failed_ns = 0;
    bell_ring(&view->poll_wanted);
}

/* The epoch is written last, so if the process dies here, the next follower starts over. The
 * filter stays: what it holds in excess costs a query. */
void view_restart(struct view *view, struct counter counter)
{
    view_doubt(view);
    view->built_epoch = 0;
    for (size_t i = 0; i < VIEW_FLOORS; i++) {
        view->edit_floors[i] = 0;
        view->creation_floors[i] = 0;
    }
    view->last_edit = 0;
    view->keys_floor = counter.keys_change;
    view->start = counter.last_change;
    view->position = counter.last_change;
    view->epoch = counter.epoch;
}
