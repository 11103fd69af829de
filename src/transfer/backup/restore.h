/* restore.h: imports a backup. What is there already is left as it is, so a restore that was
 * interrupted can be run again. */
#pragma once

#include "links/change.h"
#include "transfer/backup/backup.h"
#include "transfer/import/run.h"

bool restore_recognises(struct slice start);

/* ST_INVALID: the backup is cut off. That is found out before anything is written. */
MUST_CHECK enum status restore(struct run *run, struct read_buffer *input);

/* For restore_parts.c, restore_accounts.c and restore_plans.c. */

struct restoring {
    int64_t line_number;
    struct slice text;
    struct backup_line line;
    struct slice fault;      /* Why the line cannot be read. */
    struct slice conflict;   /* Why it does not fit what is stored. */
    const struct link *link; /* As stored, of an edit or a day; NULL if it is not. */
    bool is_new;
};

struct restorings {
    struct restoring **items; /* All of one type, and without a fault. */
    size_t count;
};

/* Work for change_run, on a struct restorings. Without a change, the first two only look. */
enum status restore_keys(struct task *task, struct change *change, void *restorings);
enum status restore_users(struct task *task, struct change *change, void *restorings);
enum status restore_audit_log(struct task *task, struct change *change, void *restorings);
enum status restore_webhooks(struct task *task, struct change *change, void *restorings);
enum status restore_edits(struct task *task, struct change *change, void *restorings);
enum status restore_days(struct task *task, struct change *change, void *restorings);
enum status restore_plans(struct task *task, struct change *change, void *restorings);
enum status restore_assignments(struct task *task, struct change *change, void *restorings);
enum status restore_levels(struct task *task, struct change *change, void *restorings);
enum status restore_usage(struct task *task, struct change *change, void *restorings);

/* ST_INVALID if the line is for one of the last four, and could not be stored. */
MUST_CHECK enum status restore_check_plans(struct task *task, const struct backup_line *line);
