/* stats.h: visits as callers are shown them. A report covers only what its caller may see. */
#pragma once

#include "base/form.h"
#include "links/caller.h"
#include "visits/period.h"

enum { STATS_VALUES_MAX = 100, STATS_TOP_DEFAULT = 10, STATS_TOP_MAX = 100 };

/* As the caller wrote them; each may be empty. */
struct stats_options {
    struct slice from, to;
    struct slice interval; /* Of one link's report. */
    struct form filters;   /* Of the overview, as for a search. */
    struct slice limit;    /* Of the overview. */
};

/* Adds to object one link's visits over time, and by referrer, browser and so on. */
MUST_CHECK enum status stats_link(struct task *task, const struct caller *caller,
                                  struct link_key key, const struct stats_options *options,
                                  json_object *object);

/* Adds to object the sums over links that are not deleted, and the top links and tags. Without
 * from and to, these are of all time. */
MUST_CHECK enum status stats_overview(struct task *task, const struct caller *caller,
                                      const struct stats_options *options, json_object *object);

/* The members of a link's report that break its visits down, from ROLLUP_REFERRER on. */
extern const char *const stats_breakdowns[ROLLUP_KINDS];
