/* schedule.h: when a link is visited, and before which others. These functions only compute. */
#pragma once

#include "health/verdict.h"
#include "store/checks.h"

/* A link is broken after three failures in a row. Those that an outage excuses count for less, but
 * not for nothing, since a run of dead hosts looks just like an outage. */
enum { STRIKES_TO_BREAK = 24, STRIKES_PER_FAILURE = 8, STRIKES_PER_EXCUSED_FAILURE = 1 };

/* A digest of the settings by which rows are scheduled. */
int64_t schedule_plan(const struct settings *settings);

/* Changes with whatever would make a check of the link out of date. 0 if it has no target to visit,
 * now or later. */
int64_t schedule_link_digest(const struct task *task, const struct link *link);

/* A link comes before those that have less than half its visits, or so. */
int64_t schedule_priority(int64_t visits);

/* Brings *row up to date for a link with that digest, which is not 0. A link without a row passes
 * all zeros. False if there is nothing to store. */
bool schedule_enrol(const struct task *task, const struct link *link, int64_t link_digest,
                    struct check_row *row);

/* Moves a row on after a check that has ended so. */
void schedule_after_check(const struct task *task, const struct link *link,
                          const struct target_result *result, struct check_row *row);
