/* backup.h: the lines of a backup, to and from JSON, as in docs/reference/export-formats.md.
 *
 * Ids and change numbers are the database's own, so a backup carries order instead, and names a
 * link by its key and the time of its creation. Members that are not set are left out. */
#pragma once

#include "base/json.h"
#include "store/assignments.h"
#include "store/audit.h"
#include "store/history.h"
#include "store/keys.h"
#include "store/origins.h"
#include "store/plans.h"
#include "store/usage.h"
#include "store/users.h"
#include "store/visits/old_counts.h"
#include "store/webhooks.h"

/* A new type of line takes a new version: 2 brought people and the audit log, 3 plans, and 4
 * webhooks. */
enum { BACKUP_VERSION = 4 };

/* So many fit in a line, whatever their values. A link's day goes on in further lines. */
enum { BACKUP_GROUPS_PER_LINE = 24 };

#define BACKUP_MARK "runnel-backup"

enum line_type {
    LINE_START,
    LINE_KEY,
    LINE_USER,
    LINE_LINK,
    LINE_EDIT,
    LINE_DAY,
    LINE_AUDIT,
    LINE_PLAN,
    LINE_ASSIGNMENT,
    LINE_LEVEL,
    LINE_USAGE,
    LINE_WEBHOOK,
    LINE_END,
    LINE_TYPES
};

/* Only the parts that its type has are used. */
struct backup_line {
    struct link
        link; /* First, for the table of fields. Of an edit or a day, only key and created_ms. */
    enum line_type type;
    int64_t number; /* The version; an edit's number in its history, from 1; the count of lines. */
    struct key key;
    struct user user;
    struct audit_entry audit;
    struct plan plan;
    struct assignment assignment;
    struct client_level level;
    struct usage usage; /* Its day is day_ms. */
    struct webhook webhook;
    struct origin origin;
    struct history_entry edit;
    int64_t day_ms;
    int64_t before; /* The groups_sum of the earlier lines of that link and day. */
    struct old_counts counts;
    struct groups groups;
};

/* With its newline. */
void backup_write(const struct backup_line *line, struct text *text);

/* ST_INVALID names the member at fault. out->type is LINE_TYPES if not even that is known. */
MUST_CHECK enum status backup_read(struct task *task, struct slice text, struct backup_line *out);
