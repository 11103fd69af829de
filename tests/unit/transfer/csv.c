#include "transfer/formats/csv.h"

#include "../unit.h"

static const char *joined(struct slices cells)
{
    struct text text = text_in(&arena);

    for (size_t i = 0; i < cells.count; i++)
        text_printf(&text, "[%.*s]", SLICE_ARG(cells.items[i]));
    return text_slice(&text).ptr;
}

static struct csv_record first_of(const char *text)
{
    return csv_record_read(slice_of(text), ',', &arena);
}

static const char *written(const char *content)
{
    struct text text = text_in(&arena);
    struct slice cell = slice_of(content);

    csv_record_write(&text, (struct slices){ &cell, 1 });
    return text_slice(&text).ptr;
}

TEST(a_quoted_cell_may_hold_delimiters_quotes_and_lines)
{
    struct csv_record record = first_of("a,\"b,\"\"c\"\"\r\nd\",e\r\nnext");

    assert_string_equal(joined(record.cells), "[a][b,\"c\"\r\nd][e]");
    assert_int_equal(record.bytes, 18);
}

TEST(a_quote_inside_a_cell_stands_for_itself)
{
    struct csv_record record = first_of("a,5\" disk,b\nc,\"d\"\n");

    assert_string_equal(joined(record.cells), "[a][5\" disk][b]");
    assert_false(record.unclosed);
}

TEST(a_stray_quote_does_not_swallow_the_next_rows)
{
    struct csv_record record = first_of("a,\"b\nc,d\ne,\"f\"\n");

    assert_true(record.unclosed);
    assert_int_equal(record.bytes, 5);
    assert_string_equal(joined(record.cells), "[a][\"b]");
}

TEST(formulas_are_written_as_text)
{
    assert_string_equal(written("=1+1"), "'=1+1\r\n");
    assert_string_equal(written("+49"), "'+49\r\n");
    assert_string_equal(written("-x"), "'-x\r\n");
    assert_string_equal(written("@SUM(A1)"), "'@SUM(A1)\r\n");
    assert_string_equal(written("\t=1"), "\"'\t'=1\"\r\n");
    assert_string_equal(written(" =1"), "\"' =1\"\r\n");
    assert_string_equal(written("a;=1;b"), "\"a;'=1;b\"\r\n");
    assert_string_equal(written("a\n@b"), "\"a\n'@b\"\r\n");
    assert_string_equal(written("a;\"=1"), "\"a;'\"\"=1\"\r\n");
    assert_string_equal(written("'tis"), "'tis\r\n");
}

TEST(whatever_is_written_is_read_back)
{
    static const char alphabet[] = "ab '\"=-@,;\t\r\n";
    uint64_t seed = 6;

    for (int round = 0; round < 3000; round++) {
        struct slice items[3];
        struct slices cells = { items, COUNT_OF(items) };
        struct text line = text_in(&arena);
        for (size_t i = 0; i < cells.count; i++) {
            struct text cell = text_in(&arena);
            for (uint64_t left = next_random(&seed) % 6; left > 0; left--)
                text_char(&cell, alphabet[next_random(&seed) % (sizeof alphabet - 1)]);
            items[i] = text_slice(&cell);
        }
        csv_record_write(&line, cells);

        struct csv_record record = csv_record_read(text_slice(&line), ',', &arena);
        assert_string_equal(joined(record.cells), joined(cells));
        assert_int_equal(record.bytes, line.len);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_quoted_cell_may_hold_delimiters_quotes_and_lines),
        cmocka_unit_test(a_quote_inside_a_cell_stands_for_itself),
        cmocka_unit_test(a_stray_quote_does_not_swallow_the_next_rows),
        cmocka_unit_test(formulas_are_written_as_text),
        cmocka_unit_test(whatever_is_written_is_read_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
