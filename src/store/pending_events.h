/* pending_events.h: events that wait for their time, or for an id.
 *
 * Whoever writes without the counter's lock, as for a visit, leaves its event here, in the same
 * transaction. events/publisher.h moves it into the feed. All writes are for transactions. */
#pragma once

#include "store/db/db.h"
#include "store/event_type.h"

struct pending_event {
    enum event_type type;
    int64_t due_ms, link_id;
    struct slice data;
    int64_t serial; /* Once it is stored. */
};

struct pending_events {
    struct pending_event *items;
    size_t count;
};

/* The time for an event that is merged with the others of its type in a period of that length. */
static inline int64_t pending_period_end(int64_t now_ms, int64_t period_ms)
{
    return clock_floor(now_ms, period_ms) + period_ms;
}

MUST_CHECK enum status store_pending_add(struct task *task, const struct pending_event *events,
                                         size_t count);

/* Adds link.exhausted if the link's last visit was among those that have just been used. */
void store_pending_add_if_exhausted(struct task *task, int64_t link_id, int64_t visits);

void store_pending_cancel(struct task *task, int64_t link_id, enum event_type type);

/* The first so many whose time has come, in order. Unless link_id is 0, only that link's. */
MUST_CHECK enum status store_pending_due(struct task *task, int64_t link_id, size_t limit,
                                         struct pending_events *out);

MUST_CHECK enum status store_pending_remove(struct task *task, struct pending_events events);
