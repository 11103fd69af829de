/* record.h: stores what checks have found: links' health and titles, and their next turns. */
#pragma once

#include "health/check.h"

/* Other writers wait for a change, so it takes no more checks than this. */
enum { RECORD_CHECKS_MAX = 16 };

/* Records checks that have ended, in one change. That of a link whose targets have been edited
 * meanwhile is dropped. */
MUST_CHECK enum status record_checks(struct task *task, struct check *const *checks, size_t count);
