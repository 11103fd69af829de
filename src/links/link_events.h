/* link_events.h: the events of links. links/change.c tells it of every write. */
#pragma once

#include "store/events.h"
#include "store/pending_events.h"

/* The event link.created of a link that is still as it was made. */
struct event link_event_of_creation(const struct task *task, const struct link *link);

/* Within a change: stores the pending event of that link, with the next id, if it still holds. */
MUST_CHECK enum status link_events_publish(struct task *task, struct counter *counter,
                                           const struct pending_event *pending,
                                           const struct link *link);

/* Stores what has happened to a link that is about to change, so that its events keep their order:
 * its creation, and any that is due. */
MUST_CHECK enum status link_events_before_change(struct task *task, struct counter *counter,
                                                 const struct link *link);

/* For new links, which have their ids. */
MUST_CHECK enum status link_events_after_insert(struct task *task, struct link *const *links,
                                                size_t count);

struct link_edit {
    const struct link *before, *after;
    enum event_type type;      /* A change to a tombstone has no event. */
    struct slice by, previous; /* As in the history; empty for a change that is not in it. */
};

MUST_CHECK enum status link_events_after_change(struct task *task, const struct link_edit *edit);
