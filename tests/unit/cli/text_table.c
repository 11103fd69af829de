#include <stdlib.h>

#include "../unit.h"
#include "cli/text_table.h"

static struct slice printed(const struct table *table)
{
    char *text;
    size_t bytes;
    FILE *stream = open_memstream(&text, &bytes);

    table_print(table, stream);
    assert_int_equal(fclose(stream), 0);
    arena_adopt(&arena, text, free);
    return (struct slice){ text, bytes };
}

TEST(columns_align_by_width_and_numbers_on_the_right)
{
    struct table table = table_new(&arena, 3);

    table_str(&table, "文档");
    table_int(&table, 7);
    table_str(&table, "longer");
    table_str(&table, "e\u0301");
    table_int(&table, 1000);
    table_str(&table, "");
    assert_slice(printed(&table), "文档     7  longer\n"
                                  "e\u0301     1000  -\n");
}

TEST(text_cannot_steer_a_terminal)
{
    struct table table = table_new(&arena, 1);

    table_text(&table, SLICE("a\033[2J\n\0\xc2\x9b\xff"));
    assert_slice(printed(&table), "a\ufffd[2J\ufffd\ufffd\ufffd\ufffd\n");
}

TEST(clipping_never_splits_a_character)
{
    struct table table = table_new(&arena, 1);

    table_clipped(&table, SLICE("文档"), 4);
    table_clipped(&table, SLICE("文档部"), 4);
    table_clipped(&table, SLICE("abcde"), 4);
    assert_slice(printed(&table), "文档\n文…\nabc…\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(columns_align_by_width_and_numbers_on_the_right),
        cmocka_unit_test(text_cannot_steer_a_terminal),
        cmocka_unit_test(clipping_never_splits_a_character),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
