/* ban.h: disabling links in bulk. */
#pragma once

#include "links/search.h"

/* For an admin: disables every link that matches, such that authors cannot undo it, and adds
 * {"matched", "dryRun", "sample"} to result. It needs a filter, and refuses a blank one. */
MUST_CHECK enum status ban_links(struct task *task, const struct caller *caller,
                                 struct form filters, bool dry_run, json_object *result);
