#include "store/db/sql.h"

static void add_value(struct text *statement, const struct sql_value *value)
{
    INSIST(value->kind != SQL_END);
    if (value->kind == SQL_INT) {
        text_int(statement, value->number);
    } else if (value->kind == SQL_BYTES) {
        text_add(statement, SLICE("x'"));
        text_hex(statement, value->bytes);
        text_char(statement, '\'');
    } else if (value->kind == SQL_LIST) {
        text_char(statement, '(');
        text_add(statement, value->bytes.len > 0 ? value->bytes : SLICE("NULL"));
        text_char(statement, ')');
    } else {
        text_add(statement, SLICE("NULL"));
    }
}

void sql_list_add(struct text *list, struct sql_value value)
{
    if (list->len > 0)
        text_char(list, ',');
    add_value(list, &value);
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

struct sql_rows sql_rows_new(struct arena *arena, struct slice head, size_t width, size_t room)
{
    return (struct sql_rows){ .head = head,
                              .width = width,
                              .values =
                                  arena_take(arena, width * room * sizeof(struct sql_value)) };
}

void sql_rows_append(struct sql_rows *rows, const struct sql_value *values)
{
    for (size_t column = 0; column < rows->width; column++)
        rows->values[rows->count * rows->width + column] = *values++;
    INSIST(values->kind == SQL_END);
    rows->count++;
}

struct sql_rows sql_rows_cut(struct sql_rows *rest)
{
    /* Well below max_allowed_packet, which is 16 MiB unless it has been changed. */
    enum { STATEMENT_BYTES = 2 << 20, NUMBER_BYTES = 21 };
    struct sql_rows part = *rest;

    for (size_t bytes = 0; rest->count > 0 && bytes < STATEMENT_BYTES; rest->count--)
        for (size_t column = 0; column < rest->width; column++)
            bytes += NUMBER_BYTES + 2 * rest->values++->bytes.len;
    part.count -= rest->count;
    return part;
}

struct slice sql_rows_format(struct arena *arena, const struct sql_rows *rows)
{
    struct text statement = text_in(arena);

    text_add(&statement, rows->head);
    for (size_t i = 0; i < rows->count * rows->width; i++) {
        text_str(&statement, i == 0 ? " VALUES (" : i % rows->width == 0 ? "),(" : ",");
        add_value(&statement, &rows->values[i]);
    }
    text_char(&statement, ')');
    text_add(&statement, rows->tail);
    return text_slice(&statement);
}
