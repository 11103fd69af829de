#include "store/migrate.h"

#include <inttypes.h>

#include "base/embed.h"

/* Row n makes version n. A table definition cannot be rolled back, so every statement must be safe
 * to run twice. A statement ends with a semicolon at the end of a line. Programs that need a
 * version below a row's last number cannot serve it. */
#define MIGRATIONS(X)  \
    X(001, links, 1)   \
    X(002, visits, 1)  \
    X(003, imports, 1) \
    X(004, claims, 1)  \
    X(005, notes, 1)   \
    X(006, search, 1)  \
    X(007, reports, 1) \
    X(008, routing, 1) \
    X(009, people, 1)  \
    X(010, jobs, 1)    \
    X(011, uploads, 1) \
    X(012, sources, 1) \
    X(013, plans, 1)   \
    X(014, events, 1)  \
    X(015, health, 1)  \
    X(016, turns, 1)

#define AS_EMBED(number, name, oldest_reader) \
    EMBED(name##_sql, "store/schema/" #number "-" #name ".sql")
MIGRATIONS(AS_EMBED)

#define AS_ROW(number, name, oldest_reader) { name##_sql, oldest_reader },
static const struct migration {
    struct slice (*script)(void);
    int64_t oldest_reader;
} migrations[] = { MIGRATIONS(AS_ROW) };

int64_t store_schema_version(void)
{
    return COUNT_OF(migrations);
}

/* ST_CONFLICT if the schema is too new, or the server is not MariaDB. */
static enum status read_version(struct task *task, int64_t *out)
{
    *out = 0;
    TRY(db_expect_mariadb(task));
    TRY(db_query(task, "SHOW TABLES LIKE 'migrations'"));
    if (db_row_count(task) == 0)
        return ST_OK;

    TRY(db_query(task, "SELECT MAX(version), MAX(oldest_reader) FROM migrations"));
    INSIST(db_next(task));
    *out = db_int(task, 0);
    if (db_int(task, 1) > store_schema_version())
        return error_set(task->error, ST_CONFLICT,
                         "the database has schema %" PRId64 ", which this Runnel (schema %" PRId64
                         ") is too old to serve: install the release that migrated it",
                         *out, store_schema_version());
    return ST_OK;
}

enum status store_check_schema(struct task *task)
{
    int64_t version;

    TRY(read_version(task, &version));
    if (version < store_schema_version())
        return error_set(task->error, ST_CONFLICT,
                         "the database has schema %" PRId64 " and this Runnel needs %" PRId64
                         ": run `runnel migrate`",
                         version, store_schema_version());
    return ST_OK;
}

static enum status run_script(struct task *task, struct slice script)
{
    struct slice statement = slice_head(script, 0);

    while (script.len > 0) {
        struct slice line = slice_trim(slice_cut(&script, '\n'));
        if (!slice_ends(line, SLICE(";")) || slice_starts(line, SLICE("--")))
            continue;
        statement.len = (size_t)(line.ptr + line.len - statement.ptr);
        TRY(db_run(task, statement));
        statement = slice_head(script, 0);
    }
    return ST_OK;
}

enum status store_migrate(struct task *task, int64_t *from)
{
    TRY(db_create_database(task));
    TRY(read_version(task, from));
    for (int64_t version = *from; version < store_schema_version(); version++) {
        TRY(db_query(task, "CREATE TABLE IF NOT EXISTS migrations (version INT PRIMARY KEY,"
                           " oldest_reader INT NOT NULL, applied_at BIGINT NOT NULL)"
                           " ENGINE = InnoDB"));
        TRY(run_script(task, migrations[version].script()));
        TRY(db_query(task, "INSERT IGNORE INTO migrations VALUES (?, ?, ?)", sql_int(version + 1),
                     sql_int(migrations[version].oldest_reader), sql_int(task->now.unix_ms)));
    }
    return ST_OK;
}
