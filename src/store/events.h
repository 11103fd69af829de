/* events.h: the stored events.
 *
 * An event's id is the number of its change, times EVENT_IDS_PER_CHANGE. One that changes no link
 * takes an id between two of those, under the counter's lock. So ids become visible in order.
 *
 * A link's creation has no row here until the link is first changed, since the link's own row says
 * it all. So creating and importing links cost no further write. */
#pragma once

#include "store/event_type.h"
#include "store/links.h"

enum { EVENT_IDS_PER_CHANGE = 1000 };

struct event {
    int64_t id, at_ms;
    enum event_type type;

    /* Unless link_id is 0: its link, and who could see that at the time. */
    int64_t link_id;
    struct link_key key;
    struct slice owner, team;
    bool is_protected; /* The link has had a password, then or since. */

    /* A JSON object, or store/visits/counted.h for visits. Empty if its link has been erased. */
    struct slice data;
};

struct events {
    struct event *items;
    size_t count;
};

static inline int64_t event_id_of_change(int64_t change)
{
    return change * EVENT_IDS_PER_CHANGE;
}

/* No event has a higher id, and every later one will. */
int64_t event_last_id(const struct counter *counter);

/* An id for an event that changes no link. The counter must be locked, and written afterwards. */
int64_t event_take_id(struct counter *counter);

MUST_CHECK enum status store_events_add(struct task *task, const struct event *events,
                                        size_t count);

/* Both act on all of a link's events. */
MUST_CHECK enum status store_events_protect(struct task *task, int64_t link_id);
MUST_CHECK enum status store_events_erase(struct task *task, int64_t link_id);

struct event_filter {
    int64_t after, until; /* Ids: above the one, up to and including the other. */
    unsigned types;

    /* Each holds for the events of links, unless it is empty. Lists have an item per line. */
    struct slice owner, teams; /* Links of this owner or of these teams. */
    struct slice domains;      /* In which "." is the default domain. */
};

/* Lowers filter->until, so that no more than so many are stored in its range, wanted or not. */
MUST_CHECK enum status store_events_narrow(struct task *task, int64_t count,
                                           struct event_filter *filter);

/* The first so many that are stored, in order. */
MUST_CHECK enum status store_events_read(struct task *task, const struct event_filter *filter,
                                         size_t limit, struct events *out);

/* The first so many links whose creation is not stored, in order. */
MUST_CHECK enum status store_events_read_creations(struct task *task,
                                                   const struct event_filter *filter, size_t limit,
                                                   struct links *out);

/* A run of ids that an import has taken. Its links keep the dates that they had elsewhere. */
struct event_import {
    int64_t after, until, at_ms;
    bool is_large; /* Too large to be announced link by link. */
};

/* Within the import's change. A run that goes on from one of the last seconds lengthens that. */
MUST_CHECK enum status store_event_import_add(struct task *task, struct event_import import);

/* The first that ends above that id; all zeros if there is none. */
MUST_CHECK enum status store_event_import_after(struct task *task, int64_t id,
                                                struct event_import *out);

/* Lets the feed begin with the events that came after that time, or up to two hours earlier, and
 * deletes some of those before. Must be called every hour. *has_more: call it again soon. */
MUST_CHECK enum status store_events_forget(struct task *task, int64_t before_ms, bool *has_more);
