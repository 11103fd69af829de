#include "store/db/bulk.h"

#include <errmsg.h>

static MYSQL_BIND bind_column(const struct sql_rows *rows, size_t column, struct arena *arena)
{
    int64_t *numbers = arena_new(arena, int64_t, rows->count);
    const char **texts = arena_new(arena, const char *, rows->count);
    MYSQL_BIND bind = { .buffer_type = MYSQL_TYPE_LONGLONG,
                        .buffer = numbers,
                        .u.indicator = arena_new(arena, char, rows->count) };
    unsigned long *lengths = arena_new(arena, unsigned long, rows->count);

    for (size_t row = 0; row < rows->count; row++) {
        const struct sql_value *value = &rows->values[row * rows->width + column];
        bind.u.indicator[row] = value->kind == SQL_NULL ? STMT_INDICATOR_NULL : STMT_INDICATOR_NONE;
        numbers[row] = value->number;
        texts[row] = value->bytes.ptr ? value->bytes.ptr : "";
        lengths[row] = value->bytes.len;
        if (value->kind == SQL_BYTES) {
            bind.buffer_type = MYSQL_TYPE_BLOB;
            bind.buffer = texts;
            bind.length = lengths;
        }
    }
    return bind;
}

static bool execute(MYSQL_STMT *statement, const struct sql_rows *rows, struct arena *arena)
{
    MYSQL_BIND *binds = arena_new(arena, MYSQL_BIND, rows->width);
    struct text text = text_in(arena);
    unsigned count = (unsigned)rows->count;

    text_add(&text, rows->head);
    for (size_t column = 0; column < rows->width; column++) {
        text_str(&text, column == 0 ? " VALUES (?" : ",?");
        binds[column] = bind_column(rows, column, arena);
    }
    text_char(&text, ')');
    text_add(&text, rows->tail);
    return mysql_stmt_prepare(statement, text.ptr, text.len) == 0 &&
           mysql_stmt_attr_set(statement, STMT_ATTR_ARRAY_SIZE, &count) == 0 &&
           mysql_stmt_bind_param(statement, binds) == 0 && mysql_stmt_execute(statement) == 0;
}

unsigned bulk_send(MYSQL *mysql, const struct sql_rows *rows, struct error *error)
{
    MYSQL_STMT *statement = mysql_stmt_init(mysql);
    struct arena arena = { 0 };
    unsigned code = 0;

    INSIST(statement != NULL);
    if (!execute(statement, rows, &arena)) {
        error_set(error, ST_UNAVAILABLE, "%s", mysql_stmt_error(statement));
        code = mysql_stmt_errno(statement) != 0 ? mysql_stmt_errno(statement) : CR_SERVER_LOST;
    }
    mysql_stmt_close(statement);
    arena_free(&arena);
    return code;
}
