/* link_state.h: whether a link works, and if not, why. */
#pragma once

#include "store/link_fields.h"

/* A link is in the first of these that applies. */
enum link_state {
    LINK_DELETED,
    LINK_DISABLED,
    LINK_EXPIRED,
    LINK_SCHEDULED,
    LINK_EXHAUSTED,
    LINK_ACTIVE,
    LINK_STATES,
};

enum link_state link_state(const struct link *link, int64_t unix_ms);
const char *link_state_name(enum link_state state);

/* Health is about the targets, and has no part in the state. */
static inline bool link_is_broken(const struct link *link)
{
    return slice_is(link->health, HEALTH_BROKEN);
}
