/* reader.h: reads the events in order, from the stored ones and from the links that are new. */
#pragma once

#include "links/caller.h"
#include "store/events.h"

enum { EVENTS_FROM_OLDEST = -1, EVENTS_FROM_NOW = -2 };

struct event_query {
    const struct caller *caller;
    int64_t after; /* An id, or one of the two above. */
    int64_t until; /* Unless 0, the last id that is wanted. */
    unsigned types;
    size_t limit;
    bool skips_large_imports; /* The events of their single links. */
};

struct event_page {
    struct events events;
    int64_t next;  /* All that the query wants up to this id is here. */
    bool has_more; /* Above next. A page may be short, or empty, and still have more. */
    int64_t epoch;
};

/* Looks at a bounded number of changes. ST_GONE: events after that id are no longer kept; then
 * out->next is where the feed begins. */
MUST_CHECK enum status reader_read(struct task *task, const struct event_query *query,
                                   struct event_page *out);
