#include "cli/text_table.h"

#include <ctype.h>
#include <inttypes.h>
#include <unictype.h>
#include <unistr.h>
#include <uniwidth.h>

#include "base/text.h"

enum { GAP = 2, REPLACEMENT = 0xfffd };

struct table_column {
    size_t width;
    bool has_numbers;
};

struct table_cell {
    struct slice text;
    size_t width;
    struct table_cell *next;
};

struct table table_new(struct arena *arena, size_t column_count)
{
    return (struct table){ .arena = arena,
                           .column_count = column_count,
                           .columns = arena_new(arena, struct table_column, column_count) };
}

static ucs4_t next_character(struct slice *rest)
{
    ucs4_t character;

    *rest = slice_skip(*rest, (size_t)u8_mbtouc(&character, (const uint8_t *)rest->ptr, rest->len));
    if (character == '\t')
        return ' ';
    return uc_is_cntrl(character) || uc_is_property_bidi_control(character) ? REPLACEMENT
                                                                            : character;
}

static size_t width_of(ucs4_t character)
{
    const int width = uc_width(character, "UTF-8");

    return width > 0 ? (size_t)width : 0;
}

/* As much of *rest as fits in width. */
static struct table_cell cell_of(struct arena *arena, struct slice *rest, size_t width)
{
    struct text text = text_in(arena);
    size_t used = 0;

    for (struct slice ahead = *rest; ahead.len > 0; *rest = ahead) {
        const ucs4_t character = next_character(&ahead);
        uint8_t bytes[4];

        if (used + width_of(character) > width)
            break;
        used += width_of(character);
        const size_t count = (size_t)u8_uctomb(bytes, character, sizeof bytes);
        text_add(&text, (struct slice){ (const char *)bytes, count });
    }
    return (struct table_cell){ .text = text_slice(&text), .width = used };
}

static struct table_column *next_column(struct table *table)
{
    return &table->columns[table->cell_count % table->column_count];
}

void table_clipped(struct table *table, struct slice text, size_t width)
{
    struct table_cell *cell = arena_new(table->arena, struct table_cell, 1);
    struct table_column *column = next_column(table);
    struct slice rest = text.len > 0 ? text : SLICE("-");

    *cell = cell_of(table->arena, &rest, width);
    if (rest.len > 0) {
        *cell = cell_of(table->arena, &text, width - 1);
        cell->text = text_format(table->arena, "%s\u2026", cell->text.ptr);
        cell->width++;
    }
    if (cell->width > column->width)
        column->width = cell->width;
    *(table->last ? &table->last->next : &table->first) = cell;
    table->last = cell;
    table->cell_count++;
}

void table_text(struct table *table, struct slice text)
{
    table_clipped(table, text, SIZE_MAX);
}

void table_str(struct table *table, const char *string)
{
    table_text(table, slice_of(string));
}

void table_int(struct table *table, int64_t number)
{
    next_column(table)->has_numbers = true;
    table_text(table, text_format(table->arena, "%" PRId64, number));
}

static const char *plain(json_object *value)
{
    if (json_object_is_type(value, json_type_boolean))
        return json_object_get_boolean(value) ? "yes" : "no";
    if (json_object_is_type(value, json_type_object))
        return json_object_object_length(value) > 0 ? json_write(value).ptr : NULL;
    return json_object_get_string(value);
}

static struct slice readable(struct arena *arena, json_object *value)
{
    if (!json_object_is_type(value, json_type_array))
        return slice_of(plain(value));

    struct text items = text_in(arena);
    for (size_t i = 0; i < json_object_array_length(value); i++) {
        text_str(&items, i > 0 ? ", " : "");
        text_str(&items, plain(json_object_array_get_idx(value, i)));
    }
    return text_slice(&items);
}

void table_json(struct table *table, json_object *value)
{
    if (json_object_is_type(value, json_type_int))
        table_int(table, json_object_get_int64(value));
    else
        table_text(table, readable(table->arena, value));
}

void table_print(const struct table *table, FILE *stream)
{
    size_t index = 0;

    for (const struct table_cell *cell = table->first; cell; cell = cell->next) {
        const struct table_column *column = &table->columns[index++ % table->column_count];
        const int padding = (int)(column->width - cell->width);

        fprintf(stream, "%*s%s", column->has_numbers ? padding : 0, "", cell->text.ptr);
        if (index % table->column_count == 0 || !cell->next)
            fputc('\n', stream);
        else
            fprintf(stream, "%*s", GAP + (column->has_numbers ? 0 : padding), "");
    }
}

/* "createdAt" becomes "CREATED AT". */
static void add_heading(struct table *table, const char *member)
{
    struct text heading = text_in(table->arena);

    for (; *member; member++) {
        text_str(&heading, isupper(*member) ? " " : "");
        text_char(&heading, (char)toupper(*member));
    }
    table_text(table, text_slice(&heading));
}

void table_print_objects(struct arena *arena, json_object *array, const char *const *members)
{
    size_t count = 0;
    while (members[count])
        count++;

    struct table table = table_new(arena, count);
    for (size_t column = 0; column < count; column++)
        add_heading(&table, members[column]);
    for (size_t row = 0; row < json_object_array_length(array); row++)
        for (size_t column = 0; column < count; column++)
            table_json(&table, json_object_object_get(json_object_array_get_idx(array, row),
                                                      members[column]));
    table_print(&table, stdout);
}

void table_print_members(struct arena *arena, json_object *object)
{
    struct table table = table_new(arena, 2);
    json_object_iter member;

    json_object_object_foreachC (object, member) {
        struct slice lines = readable(arena, member.val);

        for (const char *label = member.key; lines.len > 0; label = " ") {
            const struct slice line = slice_trim(slice_cut(&lines, '\n'));

            table_str(&table, label);
            table_text(&table, line.len > 0 ? line : SLICE(" "));
        }
    }
    table_print(&table, stdout);
}
