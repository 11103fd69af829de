/* listing.h: the feed, a page at a time, for the API and the command line. */
#pragma once

#include "base/form.h"
#include "base/json.h"
#include "links/caller.h"

#define EVENT_LIST_NAMES "after", "type", "limit"

/* Adds {"items", "next", "more"} to page. form has those names. ST_GONE: the feed cannot go on from
 * that cursor without a gap. */
MUST_CHECK enum status events_list(struct task *task, const struct caller *caller, struct form form,
                                   json_object *page);
