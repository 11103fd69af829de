#include "store/db/db.h"

#include <errmsg.h>
#include <mysqld_error.h>
#include <sodium.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/metrics.h"
#include "store/db/bulk.h"
#include "store/db/hosts.h"

enum { RETRIES_MAX = 20, BULK_ROWS_MIN = 4, DEFERRED_MAX_BYTES = 64 << 10 };

struct db {
    struct session session;
    int timeout_ms;
    int session_limit_ms; /* Its max_statement_time; 0 for none. */
    const atomic_bool *is_unwanted;
    enum status (*check)(struct task *);
    bool in_transaction, is_checking, without_database;
    bool may_retry; /* The last statement failed, wrote nothing, and could succeed at once. */
    bool has_deferred_writes;
    enum status lost_write; /* How one failed. Then the transaction must not commit. */

    struct arena arena;   /* Holds deferred. */
    struct text deferred; /* Values are numbers and hex, so only a statement ends in a semicolon. */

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
    connect_close(&db->session, politely);
}

void db_free(struct db *db)
{
    if (db) {
        disconnect(db, true);
        arena_free(&db->arena);
    }
    free(db);
}

int db_set_timeout(struct db *db, int timeout_ms)
{
    int former_ms = db->timeout_ms;

    db->timeout_ms = timeout_ms;
    return former_ms;
}

static int timeout_of(const struct task *task)
{
    const int timeout_ms = task->db->timeout_ms;

    return timeout_ms > 0 ? timeout_ms : (int)task->settings->database_timeout;
}

void db_stop_when(struct db *db, const atomic_bool *is_unwanted)
{
    db->is_unwanted = is_unwanted;
}

static enum status check_wanted(struct task *task)
{
    if (task->db->is_unwanted && *task->db->is_unwanted)
        return error_set(task->error, ST_UNAVAILABLE, "the client has hung up");
    return ST_OK;
}

/* The server is told to give up just before this side would. So a statement that is slow, or waits
 * for a lock, neither passes for the server's death nor runs on unheard. */
static int limit_for(const struct db *db, int timeout_ms)
{
    return db->timeout_ms == DB_UNLIMITED_MS || !db->session.is_mariadb ? 0 : timeout_ms / 10 * 9;
}

/* The session gets the usual limit, and a statement that needs another says so itself. */
static enum status limit_session(struct task *task)
{
    struct db *db = task->db;

    db->session_limit_ms = limit_for(db, (int)task->settings->database_timeout);
    if (db->session_limit_ms == 0)
        return ST_OK;

    const int timeout_ms = db_set_timeout(db, 0);
    const enum status status =
        db_query(task, "SET SESSION max_statement_time = ? / 1000", sql_int(db->session_limit_ms));
    db_set_timeout(db, timeout_ms);
    return status;
}

/* The check's statements neither reconnect nor close the breaker, and are always wanted. */
static bool passes_check(struct task *task)
{
    struct db *db = task->db;

    db->is_checking = true;
    const bool passes = limit_session(task) == ST_OK && (!db->check || db->check(task) == ST_OK);
    db->is_checking = false;
    drop_rows(db);
    return passes;
}

static enum status ensure_session(struct task *task)
{
    struct db *db = task->db;

    if (db->in_transaction || db->is_checking) /* A transaction goes with its connection. */
        return db->session.mysql ? ST_OK : ST_UNAVAILABLE;
    if (hosts_session_is_current(task, &db->session))
        return ST_OK;
    disconnect(db, true);
    return hosts_connect(task, db->without_database ? NULL : task->settings->database_name.ptr,
                         passes_check, &db->session);
}

/* A Galera node that has lost its quorum answers "unknown command". */
static bool is_host_failure(unsigned code)
{
    return (code >= CR_MIN_ERROR && code <= CR_MAX_ERROR) || code == ER_UNKNOWN_COM_ERROR ||
           code == ER_SERVER_SHUTDOWN || code == ER_CONNECTION_KILLED;
}

static bool is_read_only_failure(unsigned code)
{
    return code == ER_OPTION_PREVENTS_STATEMENT || code == ER_READ_ONLY_MODE;
}

static struct slice with_time_limit(const struct task *task, struct slice statement)
{
    const int limit_ms = limit_for(task->db, timeout_of(task));

    if (limit_ms == task->db->session_limit_ms)
        return statement;

    struct text limited = text_in(task->arena);
    sql_add(&limited, "SET STATEMENT max_statement_time = ? / 1000 FOR ", sql_int(limit_ms));
    text_add(&limited, statement);
    return text_slice(&limited);
}

static void forget_deferred(struct db *db)
{
    arena_reset(&db->arena);
    db->deferred = text_in(&db->arena);
    db->has_deferred_writes = false;
}

static void enqueue(struct task *task, struct slice statement)
{
    struct db *db = task->db;

    INSIST(db->in_transaction);
    if (db->deferred.len > 0)
        text_char(&db->deferred, ';');
    text_add(&db->deferred, with_time_limit(task, statement));
}

void db_defer(struct task *task, struct slice statement)
{
    enqueue(task, statement);
    task->db->has_deferred_writes = true;
}

/* Galera rolls a transaction back when another node has written its rows. It is sure to report that
 * only to a plain statement that was sent by itself. Between two statements of one packet, or
 * during one with arrays of parameters, it reports nothing: the rest of the transaction then runs
 * outside of it, and COMMIT succeeds. */
static bool may_combine(const struct db *db)
{
    return !db->session.is_galera;
}

static unsigned send_deferred(struct task *task, struct patience patience)
{
    struct db *db = task->db;
    struct slice rest = text_slice(&db->deferred);
    unsigned code = 0;

    while (code == 0 && rest.len > 0) {
        const struct slice part = may_combine(db) ? rest : slice_until(rest, ";");

        rest = slice_skip(rest, part.len + 1);
        code = connect_send(db->session.mysql, part, patience, task->error, &db->rows);
    }
    return code;
}

/* statement may be empty, to send only what has been deferred. */
static unsigned fetch(struct task *task, struct slice statement, struct patience patience)
{
    struct db *db = task->db;
    MYSQL *mysql = db->session.mysql;

    if (db->deferred.len > 0 && statement.len > 0)
        enqueue(task, statement);

    const unsigned code = db->deferred.len > 0
                              ? send_deferred(task, patience)
                              : connect_send(mysql, with_time_limit(task, statement), patience,
                                             task->error, &db->rows);
    forget_deferred(db);
    db->row_count = code == 0 ? mysql_affected_rows(mysql) : 0;
    return code;
}

static unsigned send_rows(struct task *task, const struct sql_rows *rows, struct patience patience)
{
    struct db *db = task->db;

    if (rows->count < BULK_ROWS_MIN || !db->session.takes_arrays || !may_combine(db))
        return fetch(task, sql_rows_format(task->arena, rows), patience);

    const unsigned code = db->deferred.len > 0 ? fetch(task, SLICE(""), patience) : 0;
    return code != 0 ? code : bulk_send(&db->session, rows, patience, task->error);
}

/* For an error from a server that is alive. */
static enum status statement_failed(struct task *task, unsigned code)
{
    struct db *db = task->db;

    db->may_retry = code == ER_LOCK_DEADLOCK;
    if (is_read_only_failure(code)) {
        db->may_retry = !db->session.is_read_only; /* Another host may be taking the writes. */
        hosts_note_read_only(task, db->session.host, true);
    } else if (!db->may_retry) {
        log_error("statement_failed", log_str("cause", task->error->detail));
    }
    metrics_add(task, METRIC_DATABASE_ERRORS, !db->may_retry);
    return error_set(task->error, ST_UNAVAILABLE, "MariaDB: %s", task->error->detail);
}

/* With rows, statement is not used. */
static enum status run_once(struct task *task, struct slice statement, const struct sql_rows *rows)
{
    struct db *db = task->db;

    drop_rows(db);
    db->may_retry = false;
    if (!db->is_checking)
        TRY(check_wanted(task));
    TRY(ensure_session(task));

    const struct patience patience = { timeout_of(task), db->is_checking ? NULL : db->is_unwanted };
    const unsigned code = rows ? send_rows(task, rows, patience) : fetch(task, statement, patience);
    if (code == CONNECT_UNWANTED) {
        hosts_kill(task, &db->session);
        return check_wanted(task);
    }
    if (is_host_failure(code)) {
        disconnect(db, false);
        return hosts_failed(task, db->session.host, code);
    }
    if (!db->is_checking)
        hosts_succeeded(task, db->session.host);
    if (code == 0 || code == ER_DUP_ENTRY)
        return code == 0 ? ST_OK : ST_CONFLICT;
    return statement_failed(task, code);
}

static bool retries(const struct db *db, unsigned attempt)
{
    if (!db->may_retry || db->in_transaction || attempt == RETRIES_MAX)
        return false;
    clock_sleep(randombytes_uniform(attempt + 1) * NS_PER_MS);
    return true;
}

static enum status run(struct task *task, struct slice statement, const struct sql_rows *rows)
{
    INSIST(task->db != NULL);
    for (unsigned attempt = 0;; attempt++) {
        const bool carries_writes = task->db->has_deferred_writes;
        const enum status status = run_once(task, statement, rows);

        if (status != ST_OK && carries_writes)
            task->db->lost_write = status;
        if (!retries(task->db, attempt))
            return status;
    }
}

enum status db_run(struct task *task, struct slice statement)
{
    return run(task, statement, NULL);
}

enum status db_insert(struct task *task, struct sql_rows rows)
{
    const struct db *db = task->db;

    while (rows.count > 0) {
        const struct sql_rows part = sql_rows_cut(&rows);

        if (db->in_transaction && part.count < BULK_ROWS_MIN &&
            db->deferred.len < DEFERRED_MAX_BYTES)
            db_defer(task, sql_rows_format(task->arena, &part));
        else
            TRY(run(task, SLICE(""), &part));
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
static void roll_back(struct task *task)
{
    const struct patience patience = { .timeout_ms = timeout_of(task) };
    struct task quiet = task_quiet(task);

    drop_rows(task->db);
    forget_deferred(task->db);
    if (task->db->session.mysql && fetch(&quiet, SLICE("ROLLBACK"), patience) != 0)
        disconnect(task->db, false);
}

static enum status begin(struct task *task, struct slice statement)
{
    task->db->may_retry = false;
    TRY(check_wanted(task));
    TRY(ensure_session(task));
    task->db->in_transaction = true;
    task->db->lost_write = ST_OK;
    forget_deferred(task->db);
    enqueue(task, statement);
    return ST_OK;
}

/* Work that has begun to take effect is finished, whoever waits for it. */
static enum status commit(struct task *task)
{
    TRY(task->db->lost_write);
    TRY(check_wanted(task));
    db_stop_when(task->db, NULL);
    return db_run(task, SLICE("COMMIT"));
}

static enum status transact_once(struct task *task, enum status (*work)(struct task *, void *),
                                 void *context)
{
    TRY(begin(task, SLICE("START TRANSACTION")));

    enum status status = work(task, context);
    if (status == ST_OK)
        status = commit(task);
    if (status != ST_OK)
        roll_back(task);
    task->db->in_transaction = false;
    return status;
}

enum status db_transact(struct task *task, enum status (*work)(struct task *, void *),
                        void *context)
{
    INSIST(task->db != NULL && !task->db->in_transaction);

    const int timeout_ms = task->db->timeout_ms;
    enum status status;
    unsigned attempt = 0;

    /* Others wait for its locks, so even in bulk work it may not wait long for theirs. */
    if (timeout_ms != DB_UNLIMITED_MS)
        db_set_timeout(task->db, 0);
    do
        status = transact_once(task, work, context);
    while (retries(task->db, attempt++));
    db_set_timeout(task->db, timeout_ms);
    return status;
}

enum status db_snapshot(struct task *task, enum status (*work)(struct task *, void *),
                        void *context)
{
    INSIST(task->db != NULL && !task->db->in_transaction);
    TRY(begin(task, SLICE("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")));
    enqueue(task, SLICE("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"));

    const enum status status = work(task, context);
    roll_back(task);
    task->db->in_transaction = false;
    return status;
}

enum status db_long_snapshot(struct task *task, enum status (*work)(struct task *, void *),
                             void *context)
{
    enum status status =
        db_run(task, SLICE("SET SESSION autocommit = 1 /*M!, idle_transaction_timeout = 0 */"));

    if (status == ST_OK)
        status = db_snapshot(task, work, context);
    disconnect(task->db, true); /* Which ends the session's odd setting. */
    return status;
}

enum status db_expect_mariadb(struct task *task)
{
    TRY(ensure_session(task));
    if (task->db->session.is_mariadb)
        return ST_OK;
    return error_set(task->error, ST_CONFLICT,
                     "the server is not MariaDB, and says that it is version %s: MySQL is not "
                     "supported",
                     mysql_get_server_info(task->db->session.mysql));
}

static enum status create_database(struct task *task, struct slice name)
{
    TRY(db_expect_mariadb(task));
    TRY(db_query(task, "SELECT 1 FROM information_schema.schemata WHERE schema_name = ?",
                 sql_bytes(name)));
    if (db_row_count(task) > 0)
        return ST_OK;
    return db_run(task, text_format(task->arena, "CREATE DATABASE IF NOT EXISTS `%s`", name.ptr));
}

enum status db_create_database(struct task *task)
{
    struct slice name = task->settings->database_name;

    if (slice_has(name, '`'))
        return error_set(task->error, ST_INVALID, "database_name must not hold a backquote");

    disconnect(task->db, true);
    task->db->without_database = true;
    const enum status status = create_database(task, name);
    task->db->without_database = false;
    disconnect(task->db, true);
    return status;
}
