/* link_health.h: which of a link's targets Runnel may visit, and what an edit does to its health.
 * health/ does the visiting. */
#pragma once

#include "store/links.h"

/* The distinct http and https URLs of the link and its rules, one per line, without templates.
 * There are none for a link that is deleted or disabled, nor for one that guards its target: by a
 * password, maxVisits, access or a confirmation. Reads only fields that are FOR_CHECKS. */
struct slice link_health_targets(const struct link *link, struct arena *arena);

/* Clears all that checks have found, except since when the link has been broken. That stays until
 * it is seen to work, which is how a recovery is noticed exactly once. */
void link_health_forget(struct link *link);

/* Part of storing an edit: if it changes those targets, the link's health is no longer known. */
MUST_CHECK enum status link_health_follow_edit(struct task *task, const struct link *before,
                                               struct link *after);

/* Whether a change of its health is one of these two events. */
static inline bool link_has_broken(const struct link *before, const struct link *after)
{
    return link_is_broken(after) && !link_is_broken(before);
}

static inline bool link_has_recovered(const struct link *before, const struct link *after)
{
    return before->broken_since_ms != 0 && after->broken_since_ms == 0;
}
