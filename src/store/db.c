#include "store/db.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/breaker.h"
#include "base/log.h"
#include "base/metrics.h"
#include "store/bulk.h"
#include "store/connect.h"

enum { DEADLOCK_RETRIES = 20, BULK_ROWS_MIN = 100 };

/* How long a connection stays on a later host before the earlier ones are tried again. */
#define FAILBACK_NS (30 * NS_PER_S)

struct db {
    MYSQL *mysql;
    size_t host;
    int64_t connected_ns, settings_ns;
    int patience_ms;
    enum status (*check)(struct task *);
    bool in_transaction, is_checking, deadlocked, without_database;

    MYSQL_RES *rows;
    MYSQL_ROW row;
    unsigned long *lengths;
    size_t row_count;
};

struct db *db_new(void)
{
    return heap_zeroed(sizeof(struct db));
}

struct db *db_new_checked(enum status (*check)(struct task *))
{
    struct db *db = db_new();

    db->check = check;
    return db;
}

static void drop_rows(struct db *db)
{
    mysql_free_result(db->rows);
    db->rows = NULL;
}

static void disconnect(struct db *db, bool politely)
{
    drop_rows(db);
    connect_close(db->mysql, politely);
    db->mysql = NULL;
}

void db_free(struct db *db)
{
    if (db)
        disconnect(db, true);
    free(db);
}

int db_set_patience(struct db *db, int patience_ms)
{
    int former_ms = db->patience_ms;

    db->patience_ms = patience_ms;
    return former_ms;
}

static int patience_of(const struct task *task)
{
    const int patience_ms = task->db->patience_ms;

    return patience_ms > 0 ? patience_ms : (int)task->settings->database_timeout;
}

static struct slice host_name(const struct task *task, size_t host)
{
    const struct slices hosts = task->settings->database_host;

    return host < hosts.count ? hosts.items[host] : SLICE("a former host");
}

static enum status host_failed(struct task *task, size_t host)
{
    metrics_count(task, METRIC_DATABASE_ERRORS);
    breaker_failed(&task->shared->breakers->database[host], host_name(task, host),
                   task->error->detail, clock_ns());
    return error_set(task->error, ST_UNAVAILABLE, "MariaDB at %.*s: %s",
                     SLICE_ARG(host_name(task, host)), task->error->detail);
}

static bool is_fit_for_use(const struct task *task)
{
    const struct db *db = task->db;

    return db->mysql && db->settings_ns >= task->settings->loaded_ns &&
           !breaker_is_open(&task->shared->breakers->database[db->host]) &&
           (db->host == 0 || task->now.ns - db->connected_ns < FAILBACK_NS) &&
           !connect_is_dead(db->mysql);
}

/* The check's statements neither reconnect nor close the breaker. */
static bool passes_check(struct task *task)
{
    struct db *db = task->db;

    db->is_checking = true;
    const bool passes = !db->check || db->check(task) == ST_OK;
    db->is_checking = false;
    drop_rows(db);
    if (!passes && db->mysql) {
        log_error("database_unfit", log_str("cause", task->error->detail));
        disconnect(db, true);
        host_failed(task, db->host);
    }
    return passes;
}

/* Every host prefers the same order, so on Galera all write to one node. */
static enum status reconnect(struct task *task)
{
    const struct settings *settings = task->settings;
    struct db *db = task->db;
    const char *database = db->without_database ? NULL : settings->database_name.ptr;

    disconnect(db, true);
    error_set(task->error, ST_UNAVAILABLE, "MariaDB is not answering");
    for (db->host = 0; db->host < settings->database_host.count; db->host++) {
        if (!breaker_admit(&task->shared->breakers->database[db->host], clock_ns()))
            continue;
        if (connect_to(settings, host_name(task, db->host), database, task->error, &db->mysql) !=
            ST_OK) {
            host_failed(task, db->host);
        } else if (passes_check(task)) {
            db->connected_ns = clock_ns();
            db->settings_ns = settings->loaded_ns;
            return ST_OK;
        }
    }
    return ST_UNAVAILABLE;
}

/* A Galera node that has lost its quorum answers "unknown command". */
static bool is_host_failure(unsigned code)
{
    return (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) || code == ER_UNKNOWN_COM_ERROR ||
           code == ER_SERVER_SHUTDOWN || code == ER_CONNECTION_KILLED;
}

static unsigned fetch(struct task *task, struct slice statement)
{
    struct db *db = task->db;
    unsigned code = connect_send(db->mysql, statement, patience_of(task), task->error);

    if (code == 0 && mysql_field_count(db->mysql) > 0 &&
        !(db->rows = mysql_store_result(db->mysql))) {
        error_set(task->error, ST_UNAVAILABLE, "%s", mysql_error(db->mysql));
        return mysql_errno(db->mysql);
    }
    db->row_count = code == 0 ? mysql_affected_rows(db->mysql) : 0;
    return code;
}

/* With rows, statement is not used. */
static enum status run_once(struct task *task, struct slice statement, const struct sql_rows *rows)
{
    struct db *db = task->db;

    drop_rows(db);
    db->deadlocked = false;
    if (!db->in_transaction && !db->is_checking && !is_fit_for_use(task))
        TRY(reconnect(task));
    if (!db->mysql)
        return ST_UNAVAILABLE; /* The transaction went with the connection. */

    unsigned code = rows ? bulk_send(db->mysql, rows, task->error) : fetch(task, statement);
    if (is_host_failure(code)) {
        disconnect(db, false);
        return host_failed(task, db->host);
    }
    if (!db->is_checking)
        breaker_succeeded(&task->shared->breakers->database[db->host], host_name(task, db->host));
    if (code == 0 || code == ER_DUP_ENTRY)
        return code == 0 ? ST_OK : ST_CONFLICT;

    db->deadlocked = code == ER_LOCK_DEADLOCK;
    if (!db->deadlocked) {
        metrics_count(task, METRIC_DATABASE_ERRORS);
        log_error("statement_failed", log_str("cause", task->error->detail));
    }
    return error_set(task->error, ST_UNAVAILABLE, "MariaDB: %s", task->error->detail);
}

static bool retries_deadlock(const struct db *db, unsigned attempt)
{
    if (!db->deadlocked || db->in_transaction || attempt == DEADLOCK_RETRIES)
        return false;
    clock_sleep(randombytes_uniform(attempt + 1) * NS_PER_MS);
    return true;
}

static enum status run(struct task *task, struct slice statement, const struct sql_rows *rows)
{
    INSIST(task->db != NULL);
    for (unsigned attempt = 0;; attempt++) {
        enum status status = run_once(task, statement, rows);
        if (!retries_deadlock(task->db, attempt))
            return status;
    }
}

enum status db_run(struct task *task, struct slice statement)
{
    return run(task, statement, NULL);
}

enum status db_run_limited(struct task *task, struct slice statement)
{
    return db_run(task, text_format(task->arena,
                                    "SET STATEMENT max_statement_time = 0.9 * %d / 1000 FOR %.*s",
                                    patience_of(task), SLICE_ARG(statement)));
}

/* The library's wait for arrays cannot be cut short, so they are only for the patient. */
enum status db_insert(struct task *task, struct sql_rows rows)
{
    while (rows.count > 0) {
        struct sql_rows part = sql_rows_cut(&rows);
        if (part.count >= BULK_ROWS_MIN && task->db->patience_ms >= CONNECT_STALL_S * MS_PER_S)
            TRY(run(task, SLICE(""), &part));
        else
            TRY(db_run(task, sql_rows_format(task->arena, &part)));
    }
    return ST_OK;
}

bool db_next(struct task *task)
{
    struct db *db = task->db;

    db->row = db->rows ? mysql_fetch_row(db->rows) : NULL;
    db->lengths = db->row ? mysql_fetch_lengths(db->rows) : NULL;
    return db->row != NULL;
}

struct slice db_bytes(const struct task *task, unsigned column)
{
    const struct db *db = task->db;

    INSIST(db->rows && db->row && column < mysql_num_fields(db->rows));
    return (struct slice){ db->row[column], db->lengths[column] };
}

struct slice db_copy(const struct task *task, unsigned column)
{
    return arena_copy(task->arena, db_bytes(task, column));
}

int64_t db_int(const struct task *task, unsigned column)
{
    int64_t number;

    return slice_to_int(db_bytes(task, column), &number) ? number : 0;
}

size_t db_row_count(const struct task *task)
{
    return task->db->row_count;
}

/* Cleans up after work whose own outcome is what matters. */
static void run_or_disconnect(struct task *task, struct slice statement)
{
    struct task quiet = task_quiet(task);

    if (task->db->mysql && fetch(&quiet, statement) != 0)
        disconnect(task->db, false);
}

/* This takes no time, so it shows up a hung server before any long wait begins. */
static enum status start_transaction(struct task *task)
{
    const int patience_ms = task->db->patience_ms;

    if (patience_ms != DB_PATIENT_MS)
        db_set_patience(task->db, 0);
    enum status status = db_run(task, SLICE("START TRANSACTION"));
    db_set_patience(task->db, patience_ms);
    return status;
}

static enum status transact_once(struct task *task, enum status (*work)(struct task *, void *),
                                 void *context)
{
    TRY(start_transaction(task));
    task->db->in_transaction = true;

    enum status status = work(task, context);
    if (status == ST_OK)
        status = db_run(task, SLICE("COMMIT"));
    if (status != ST_OK) {
        drop_rows(task->db);
        run_or_disconnect(task, SLICE("ROLLBACK"));
    }
    task->db->in_transaction = false;
    return status;
}

enum status db_transact(struct task *task, enum status (*work)(struct task *, void *),
                        void *context)
{
    INSIST(task->db != NULL && !task->db->in_transaction);
    for (unsigned attempt = 0;; attempt++) {
        enum status status = transact_once(task, work, context);
        if (!retries_deadlock(task->db, attempt))
            return status;
    }
}

static enum status run_in_snapshot(struct task *task, enum status (*work)(struct task *, void *),
                                   void *context)
{
    TRY(db_run(task, SLICE("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ")));
    task->db->in_transaction = true;
    TRY(db_run(task, SLICE("SET SESSION autocommit = 1 /*M!, idle_transaction_timeout = 0 */")));
    TRY(db_run(task, SLICE("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY")));
    return work(task, context);
}

enum status db_snapshot(struct task *task, enum status (*work)(struct task *, void *),
                        void *context)
{
    enum status status = run_in_snapshot(task, work, context);

    task->db->in_transaction = false;
    disconnect(task->db, true); /* Which ends the snapshot, and the session's odd settings. */
    return status;
}

enum status db_create_database(struct task *task)
{
    struct slice name = task->settings->database_name;

    if (slice_has(name, '`'))
        return error_set(task->error, ST_INVALID, "database_name must not hold a backquote");

    disconnect(task->db, true);
    task->db->without_database = true;
    enum status status = db_query(
        task, "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?", sql_bytes(name));
    if (status == ST_OK && db_row_count(task) == 0)
        status =
            db_run(task, text_format(task->arena, "CREATE DATABASE IF NOT EXISTS `%s`", name.ptr));
    task->db->without_database = false;
    disconnect(task->db, true);
    return status;
}
