/* backup_accounts.h: the lines of a backup that hold keys, people, the audit log and webhooks. */
#pragma once

#include "transfer/backup/backup.h"

/* Takes a line. A failure ends the backup. */
typedef enum status backup_line_sink(const struct backup_line *line, void *context);

MUST_CHECK enum status backup_accounts(struct task *task, backup_line_sink *sink, void *context);
MUST_CHECK enum status backup_audit_log(struct task *task, backup_line_sink *sink, void *context);
MUST_CHECK enum status backup_webhooks(struct task *task, backup_line_sink *sink, void *context);
