/* checks.h: the schedule by which links' targets are visited. Only the holder of the checker's
 * lease adds to it.
 *
 * The links that share a host and a priority form a queue, which has a row of its own. So finding
 * the next link of some other host never reads past the million links of one. A queue may claim to
 * be due when none of its links is, but not the reverse, unless its host has asked for a pause. */
#pragma once

#include "store/feed.h"

/* The lowest comes first. */
enum { PRIORITY_NEW, PRIORITY_RETRY, PRIORITY_BUSIEST, PRIORITY_UNVISITED = 42 };

#define CHECK_NEVER INT64_MAX

struct check_queue {
    int64_t host, priority;
};

struct check_queues {
    struct check_queue *items;
    size_t count;
};

struct check_row {
    int64_t link_id;
    struct check_queue queue;
    int64_t due_ms;
    int64_t link_digest, plan_digest; /* Of the link and the settings when it was scheduled. */
    int64_t strikes;                  /* For failures in a row. See health/schedule.h. */
    int64_t checked_ms;
    struct slice remark; /* Why the last check did not simply succeed. */
};

struct check_rows {
    struct check_row *items;
    size_t count;
};

/* The rows of those of these links that have one, in the order of their ids. */
MUST_CHECK enum status store_checks_of(struct task *task, struct links links,
                                       struct check_rows *out);

/* Adds or overwrites, and makes each row's queue due no later than the row. In a transaction. */
MUST_CHECK enum status store_checks_put(struct task *task, struct check_rows rows);

MUST_CHECK enum status store_check_remove(struct task *task, int64_t link_id);

/* Up to limit queues that are due: by priority, and then the one that has waited longest. Those of
 * the hosts in that SQL list are left out. */
MUST_CHECK enum status store_check_queues_due(struct task *task, struct text *skipped_hosts,
                                              size_t limit, struct check_queues *out);

/* Up to limit of a queue's rows, the earliest first, whether or not they are due. */
MUST_CHECK enum status store_check_queue_head(struct task *task, struct check_queue queue,
                                              size_t limit, struct check_rows *out);

/* Makes a queue due with its earliest row, but not before that time. An empty one is removed. */
MUST_CHECK enum status store_check_queue_defer(struct task *task, struct check_queue queue,
                                               int64_t earliest_ms);

/* The checker's own changes to links are listed. Those of health are in no history, and an erasure
 * must find where they were indexed. None makes a summary stale, or an import give way. */
MUST_CHECK enum status store_check_change_add(struct task *task, const struct link *before,
                                              const struct link *after);
MUST_CHECK enum status store_check_changes_count(struct task *task, struct change_range range,
                                                 int64_t *out);
MUST_CHECK enum status store_check_changes_remove(struct task *task, int64_t link_id);

/* The schedule follows the change feed under a name that starts so, and ends in its plan. */
#define CHECKS_FEED "checks "

/* Makes that reader the schedule's only one. If it is new, it starts from the first change. */
MUST_CHECK enum status store_checks_choose_reader(struct task *task, const char *reader);

/* Up to limit of the links that were last changed in that range, except those that an import has
 * created. Reads an index entry for each change until it has enough, from the last one back. */
MUST_CHECK enum status store_checks_newest_links(struct task *task, struct change_range range,
                                                 size_t limit, struct links *out);
