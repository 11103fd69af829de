/* text_table.h: columns for people, aligned by the width that text has on a terminal.
 *
 *     struct table table = table_new(arena, 2);
 *     table_str(&table, "NAME");
 *     table_str(&table, "VISITS");
 *     table_text(&table, name);
 *     table_int(&table, visits);
 *     table_print(&table, stdout);
 *
 * Cells fill rows from left to right. Headings are a row like any other. */
#pragma once

#include <stdio.h>

#include "base/json.h"

struct table {
    struct arena *arena;
    size_t column_count, cell_count;
    struct table_column *columns;
    struct table_cell *first, *last;
};

struct table table_new(struct arena *arena, size_t column_count);

/* Empty text is shown as "-", and whatever could steer a terminal as U+FFFD. */
void table_text(struct table *table, struct slice text);
void table_str(struct table *table, const char *string);

/* As table_text, ending in an ellipsis if it is wider than width. */
void table_clipped(struct table *table, struct slice text, size_t width);

/* A column with a number in it is aligned on the right. */
void table_int(struct table *table, int64_t number);

/* A value as people read it: text without quotes, yes or no, and commas between items. */
void table_json(struct table *table, json_object *value);

void table_print(const struct table *table, FILE *stream);

/* Prints an array of objects: a column for each of members, which ends in NULL. */
void table_print_objects(struct arena *arena, json_object *array, const char *const *members);

/* Prints an object: a row for each member that has a value. */
void table_print_members(struct arena *arena, json_object *object);
