/* event_json.h: an event as the feed shows it, and as a webhook is sent it. */
#pragma once

#include "base/json.h"
#include "links/caller.h"
#include "store/events.h"

/* An id as callers know it, such as evt_0000000000012000_3fa9c1. Such ids sort as their events do.
 * The last part stands for the epoch, since a restored database gives its numbers out again. */
struct slice event_id_write(int64_t id, int64_t epoch, struct arena *arena);

/* False if text is no such id. It is of this database if event_id_write gives the same text. */
MUST_CHECK bool event_id_read(struct slice text, int64_t *out);

/* Adds {"id", "type", "timestamp", "data"} to the array items, unless the event holds nothing that
 * the caller may see. The reader has judged all but the links of visits.counted. */
MUST_CHECK enum status event_json_add(struct task *task, const struct caller *caller,
                                      const struct event *event, struct slice id,
                                      json_object *items);

/* The set of the types with these names, which are separated by commas or lines. */
MUST_CHECK enum status event_types_read(struct slice names, struct error *error, unsigned *out);
