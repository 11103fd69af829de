/* enrol.h: puts links on the schedule, behind their commits and at a pace of its own.
 *
 * Following the change feed reaches every link, but after an import it may be far behind. So two
 * kinds of link are taken out of turn: the last that people have made or edited, and the most
 * visited. */
#pragma once

#include "base/task.h"

/* All zeros at first. */
struct enrolment {
    int64_t plan;        /* By which it follows the feed. */
    int64_t last_change; /* At the last step. */
    int64_t new_credit;  /* So many more links may be put before all others. */
    int64_t next_step_ns, next_busiest_ns;
};

/* Does a bounded part of the work, if it is time to. */
MUST_CHECK enum status enrol_step(struct task *task, struct enrolment *enrolment);
