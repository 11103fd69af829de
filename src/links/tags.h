/* tags.h: gives a link its tags, which link->tags holds one per line. ST_INVALID for a tag that is
 * empty, too long or not printable, and for one more than TAGS_MAX. */
#pragma once

#include "base/json.h"
#include "base/task.h"
#include "store/link_fields.h"

/* Adds a tag, trimmed, unless the link has it already. */
MUST_CHECK enum status tags_add(struct task *task, struct slice tag, struct link *link);

/* Replaces them with those of a JSON array. NULL means none. */
MUST_CHECK enum status tags_read(struct task *task, json_object *value, struct link *link);
