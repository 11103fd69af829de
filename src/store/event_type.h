/* event_type.h: the types of events. Their numbers are stored, so a new one goes at the end. */
#pragma once

#include "base/slice.h"

/* clang-format off */
#define EVENT_TYPES(X)                    \
    X(LINK_CREATED,   "link.created")     \
    X(LINK_UPDATED,   "link.updated")     \
    X(LINK_DELETED,   "link.deleted")     \
    X(LINK_EXPIRED,   "link.expired")     \
    X(LINK_EXHAUSTED, "link.exhausted")   \
    X(LINK_BROKEN,    "link.broken")      \
    X(LINK_RECOVERED, "link.recovered")   \
    X(LINKS_IMPORTED, "links.imported")   \
    X(VISITS_COUNTED, "visits.counted")   \
    X(QUOTA_WARNING,  "quota.warning")    \
    X(QUOTA_EXCEEDED, "quota.exceeded")
/* clang-format on */

#define AS_EVENT_ID(id, name) EVENT_##id,
enum event_type {
    EVENT_TEST = -1, /* Only ever sent to a webhook. */
    EVENT_TYPES(AS_EVENT_ID) EVENT_TYPE_COUNT
};

/* A set of types is an unsigned with these bits. */
#define EVENT_BIT(type) (1U << (type))
#define ALL_EVENTS (EVENT_BIT(EVENT_TYPE_COUNT) - 1)

const char *event_type_name(enum event_type type);

/* The set with just the type of that name; 0 if there is none. */
unsigned event_type_find(struct slice name);
