#include "../unit.h"

TEST(a_null_slice_is_empty)
{
    struct slice none = slice_of(NULL), rest = none;

    assert_true(slice_equal(none, SLICE("")));
    assert_int_equal(slice_compare(none, SLICE("")), 0);
    assert_true(slice_starts(none, none) && slice_ends(none, none));
    assert_false(slice_has(none, '\0'));
    assert_slice(slice_trim(none), "");
    assert_slice(slice_cut(&rest, ','), "");
    assert_slice(text_format(&arena, "<%.*s>", SLICE_ARG(none)), "<>");
}

TEST(parts_stay_within_the_whole)
{
    assert_slice(slice_head(SLICE("abc"), 2), "ab");
    assert_slice(slice_head(SLICE("abc"), SIZE_MAX), "abc");
    assert_slice(slice_skip(SLICE("abc"), 2), "c");
    assert_slice(slice_skip(SLICE("abc"), SIZE_MAX), "");
    assert_slice(slice_until(SLICE("a?b/c"), "/?"), "a");
    assert_int_equal(slice_until(SLICE("a\0b"), "/").len, 3);
    assert_false(slice_starts(SLICE("a"), SLICE("ab")));
    assert_false(slice_ends(SLICE("b"), SLICE("ab")));
}

TEST(comparison_sees_every_byte)
{
    assert_false(slice_equal(SLICE("a\0b"), SLICE("a\0c")));
    assert_false(slice_is(SLICE("a\0"), "a"));
    assert_true(slice_compare(SLICE("a"), SLICE("ab")) < 0);
    assert_true(slice_compare(SLICE("é"), SLICE("z")) > 0);
    assert_true(slice_compare_nocase(SLICE("a"), SLICE("B")) < 0);
    assert_true(slice_equal_nocase(SLICE("Host"), SLICE("hOST")));
    assert_false(slice_equal_nocase(SLICE("É"), SLICE("é")));
}

TEST(a_list_skips_space_and_empty_items)
{
    struct slice rest = SLICE(" a b ,, \t,c,"), item;

    assert_int_equal(slice_count(rest, ','), 4);
    assert_true(slice_next_item(&rest, ',', &item));
    assert_slice(item, "a b");
    assert_true(slice_next_item(&rest, ',', &item));
    assert_slice(item, "c");
    assert_false(slice_next_item(&rest, ',', &item));
}

TEST(pasted_text_loses_its_invisible_padding)
{
    assert_slice(slice_trim_typed(SLICE("\ufeff \u00a0à\u00a0à\u200b\u3000\n")), "à\u00a0à");
    assert_slice(slice_trim_typed(SLICE("\xa0")), "\xa0");
}

TEST(numbers_are_read_to_the_ends_of_their_range)
{
    static const char *const bad[] = { "",
                                       "-",
                                       "+1",
                                       " 1",
                                       "1 ",
                                       "1.0",
                                       "0x1",
                                       "--1",
                                       "9223372036854775808",
                                       "-9223372036854775809" };
    int64_t number;

    assert_true(slice_to_int(SLICE("9223372036854775807"), &number) && number == INT64_MAX);
    assert_true(slice_to_int(SLICE("-9223372036854775808"), &number) && number == INT64_MIN);
    assert_true(slice_to_int(SLICE("007"), &number));
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(slice_to_int(slice_of(bad[i]), &number));
    assert_int_equal(number, 7);
    assert_true(slice_is_digits(SLICE("007")));
    assert_false(slice_is_digits(SLICE("-7")) || slice_is_digits(SLICE("")));
}

TEST(printable_means_valid_utf8_without_controls)
{
    static const char *const bad[] = { "\t",       "\x7f",         "\xc2\x85",        "\xc0\xaf",
                                       "\xe6\x96", "\xed\xa0\x80", "\xf4\x90\x80\x80" };

    assert_true(slice_is_printable(SLICE("a é 文 😀")));
    assert_false(slice_is_printable(SLICE("a\0")));
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(slice_is_printable(slice_of(bad[i])));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_null_slice_is_empty),
        cmocka_unit_test(parts_stay_within_the_whole),
        cmocka_unit_test(comparison_sees_every_byte),
        cmocka_unit_test(a_list_skips_space_and_empty_items),
        cmocka_unit_test(pasted_text_loses_its_invisible_padding),
        cmocka_unit_test(numbers_are_read_to_the_ends_of_their_range),
        cmocka_unit_test(printable_means_valid_utf8_without_controls),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
