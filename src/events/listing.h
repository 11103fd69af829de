/* listing.h: the feed, a page at a time, for the API and the command line. */
#pragma once

#include "base/form.h"
#include "base/json.h"
#include "links/caller.h"

#define EVENT_LIST_NAMES "after", "type", "limit"

struct event_request {
    struct slice after; /* An event's id, "now", or empty for the oldest. */
    unsigned types;
    int64_t limit;
};

/* form has those names. */
MUST_CHECK enum status events_read_request(struct form form, struct error *error,
                                           struct event_request *out);

/* Adds {"items", "next", "more"} to page. ST_GONE: the feed cannot go on from that event without a
 * gap. */
MUST_CHECK enum status events_list(struct task *task, const struct caller *caller,
                                   struct event_request request, json_object *page);
