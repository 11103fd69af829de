/* db.h: one thread's connection to MariaDB. It connects on first use, to the host that hosts.h
 * chooses, and again after a failure. No handle may cross a fork.
 *
 * ST_UNAVAILABLE: no answer in time, or an error from the server. A write may have committed.
 * ST_CONFLICT: a duplicate key. */
#pragma once

#include <stdatomic.h>

#include "base/task.h"
#include "store/db/sql.h"

struct db *db_new(void);

/* Runs check on each new connection, and counts a host that fails it as down. */
struct db *db_new_checked(enum status (*check)(struct task *));

void db_free(struct db *db); /* Accepts NULL. */

enum { DB_UNLIMITED_MS = 24 * 60 * 60 * 1000 };

/* Sets how long a statement may take before the server ends it, and returns the former value. 0
 * means the setting database_timeout; a command that a person waits for uses DB_UNLIMITED_MS. */
int db_set_timeout(struct db *db, int timeout_ms);

/* Once *is_unwanted is true, the statement that is running is killed, and all that follow fail.
 * That lasts until the first COMMIT, or a call with NULL. */
void db_stop_when(struct db *db, const atomic_bool *is_unwanted);

/* ST_CONFLICT if the server is some other kind, such as MySQL. */
MUST_CHECK enum status db_expect_mariadb(struct task *task);

/* Runs a statement. Its rows, if any, are held in memory until the next one. */
MUST_CHECK enum status db_run(struct task *task, struct slice statement);

#define db_query(task, ...) db_run(task, sql((task)->arena, __VA_ARGS__))

/* Within a transaction: has a statement that selects nothing sent together with the next, which
 * saves a round trip. If either fails, the next one seems to, and the transaction cannot commit. */
void db_defer(struct task *task, struct slice statement);

/* Writes any number of rows, in as many statements as that takes. db_row_count means nothing.
 * Within a transaction, a few rows are deferred. */
MUST_CHECK enum status db_insert(struct task *task, struct sql_rows rows);

/* Steps to the next row. False after the last. */
bool db_next(struct task *task);

/* A column of that row. NULL reads as 0 or as empty. */
int64_t db_int(const struct task *task, unsigned column);
struct slice db_bytes(const struct task *task, unsigned column); /* Until the next statement. */
struct slice db_copy(const struct task *task, unsigned column);  /* In the task's arena. */

/* The rows that the last statement selected, matched or inserted. */
size_t db_row_count(const struct task *task);

/* Runs work in a transaction, and commits if it returns ST_OK. After a deadlock work is run again,
 * so it must start from its inputs. Each statement reads the latest commits, and has
 * database_timeout to do so, unless the timeout is DB_UNLIMITED_MS. */
MUST_CHECK enum status db_transact(struct task *task, enum status (*work)(struct task *, void *),
                                   void *context);

/* Runs work, once, on a read-only snapshot. The server ends it after a pause of
 * IDLE_TRANSACTION_S between statements. */
MUST_CHECK enum status db_snapshot(struct task *task, enum status (*work)(struct task *, void *),
                                   void *context);

/* The same, but work may pause for any length of time. The connection is closed afterwards. */
MUST_CHECK enum status db_long_snapshot(struct task *task,
                                        enum status (*work)(struct task *, void *), void *context);

/* Creates the database of the settings, unless it exists. */
MUST_CHECK enum status db_create_database(struct task *task);
