#include "store/sql.h"

static void add_value(struct text *statement, const struct sql_value *value)
{
    INSIST(value->kind != SQL_END);
    if (value->kind == SQL_INT) {
        text_int(statement, value->number);
    } else if (value->kind == SQL_BYTES) {
        text_add(statement, SLICE("x'"));
        text_hex(statement, value->bytes);
        text_char(statement, '\'');
    } else {
        text_add(statement, SLICE("NULL"));
    }
}

void sql_append(struct text *statement, const char *pattern, const struct sql_value *values)
{
    struct slice rest = slice_of(pattern);

    while (slice_has(rest, '?')) {
        text_add(statement, slice_cut(&rest, '?'));
        add_value(statement, values++);
    }
    text_add(statement, rest);
    INSIST(values->kind == SQL_END);
}

struct slice sql_format(struct arena *arena, const char *pattern, const struct sql_value *values)
{
    struct text statement = text_in(arena);

    sql_append(&statement, pattern, values);
    return text_slice(&statement);
}
