#include "store/yourls.h"

/* Whatever character set the table has, and the connection. */
#define AS_UTF8(column) "CAST(CONVERT(" column " USING utf8mb4) AS BINARY)"

/* A name cannot be passed as a value, so it is held to what needs no escaping. */
static bool is_plain(struct slice prefix)
{
    return slice_is_alnum(prefix, "_-$");
}

static struct text select_from(struct task *task, const char *columns, struct slice prefix,
                               const char *table)
{
    struct text statement = text_in(task->arena);

    INSIST(is_plain(prefix));
    text_printf(&statement, "SELECT %s FROM `%.*s%s`", columns, SLICE_ARG(prefix), table);
    return statement;
}

static enum status select_number(struct task *task, const char *expression, struct slice prefix,
                                 const char *table, int64_t *out)
{
    struct text statement = select_from(task, expression, prefix, table);

    TRY(db_run(task, text_slice(&statement)));
    *out = db_next(task) ? db_int(task, 0) : 0;
    return ST_OK;
}

static enum status find_prefix(struct task *task, struct slice wanted, struct slice *out)
{
    size_t found = 0;

    TRY(db_query(task, "SELECT LEFT(table_name, CHAR_LENGTH(table_name) - 3)"
                       " FROM information_schema.columns WHERE table_schema = DATABASE()"
                       " AND table_name LIKE '%url' AND column_name = 'keyword' ORDER BY 1"));
    while (db_next(task)) {
        struct slice prefix = db_copy(task, 0);
        if (!is_plain(prefix) || (wanted.len > 0 && !slice_equal(prefix, wanted)))
            continue;
        if (found++ > 0)
            return error_set(task->error, ST_INVALID,
                             "the database holds several installations: choose one with "
                             "--yourls-prefix %.*s or --yourls-prefix %.*s",
                             SLICE_ARG(*out), SLICE_ARG(prefix));
        *out = prefix;
    }
    if (found == 0)
        return error_set(task->error, ST_INVALID,
                         "the database has no table %.*surl that this account can read",
                         SLICE_ARG(wanted.len > 0 ? wanted : SLICE("yourls_")));
    return ST_OK;
}

enum status store_yourls_find(struct task *task, struct slice prefix, struct yourls_tables *out)
{
    *out = (struct yourls_tables){ 0 };
    TRY(find_prefix(task, prefix, &out->prefix));
    TRY(select_number(task, "COUNT(*)", out->prefix, "url", &out->links));
    TRY(db_query(task,
                 "SELECT 1 FROM information_schema.tables"
                 " WHERE table_schema = DATABASE() AND table_name = CONCAT(?, 'log')",
                 sql_bytes(out->prefix)));
    out->has_log = db_next(task);
    return out->has_log ? select_number(task, "MAX(click_id)", out->prefix, "log", &out->last_click)
                        : ST_OK;
}

/* YOURLS writes UTC into timestamp without setting a time zone, so it is read the same way. */
enum status store_yourls_links(struct task *task, const struct yourls_tables *tables,
                               struct slice cursor, size_t limit)
{
    static const char columns[] = AS_UTF8("keyword") ", " AS_UTF8("url") ", " AS_UTF8(
        "title") ", `timestamp`, clicks, CAST(keyword AS BINARY)";
    struct text statement = select_from(task, columns, tables->prefix, "url");

    if (cursor.ptr)
        sql_add(&statement, " WHERE keyword > ?", sql_bytes(cursor));
    sql_add(&statement, " ORDER BY keyword LIMIT ?", sql_int((int64_t)limit));
    return db_run(task, text_slice(&statement));
}

enum status store_yourls_clicks(struct task *task, const struct yourls_tables *tables,
                                int64_t after_id, size_t limit, struct yourls_click **out,
                                size_t *count)
{
    static const char columns[] = "click_id, TIMESTAMPDIFF(SECOND, '1970-01-01', click_time), "
                                  "referrer, user_agent, country_code, " AS_UTF8("shorturl");
    struct text statement = select_from(task, columns, tables->prefix, "log");

    sql_add(&statement, " WHERE click_id > ? ORDER BY click_id LIMIT ?", sql_int(after_id),
            sql_int((int64_t)limit));
    TRY(db_run(task, text_slice(&statement)));
    *out = arena_new(task->arena, struct yourls_click, db_row_count(task));
    for (*count = 0; db_next(task); ++*count)
        (*out)[*count] = (struct yourls_click){
            .id = db_int(task, 0),
            .unix_s = db_int(task, 1),
            .referrer = db_copy(task, 2),
            .user_agent = db_copy(task, 3),
            .country = db_copy(task, 4),
            .keyword = db_copy(task, 5),
        };
    return ST_OK;
}
