#include "../unit.h"

TEST(growing_keeps_what_was_added)
{
    struct text text = text_in(&arena);

    assert_string_equal(text_slice(&text).ptr, "");
    for (size_t i = 0; i < 1000; i++) {
        text_char(&text, 'a');
        assert_int_equal(strlen(text_slice(&text).ptr), i + 1);
    }
    text_printf(&text, "%5000s", "z");
    assert_int_equal(strspn(text_slice(&text).ptr, "a"), 1000);
    assert_int_equal(strlen(text_slice(&text).ptr), 6000);
}

TEST(numbers_are_written_whole)
{
    const int64_t numbers[] = { 0, -1, INT64_MAX, INT64_MIN };
    struct text text = text_in(&arena);

    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        text_int(&text, numbers[i]);
        text_char(&text, ' ');
    }
    text_hex(&text, SLICE("\0\xff"));
    assert_slice(text_slice(&text), "0 -1 9223372036854775807 -9223372036854775808 00ff");
}

TEST(markup_cannot_open_a_tag_or_leave_an_attribute)
{
    struct text text = text_in(&arena);

    text_markup(&text, SLICE("<a b=\"é\" c='&'>"));
    assert_slice(text_slice(&text), "&#60;a b=&#34;é&#34; c=&#39;&#38;&#39;&#62;");
}

TEST(markup_holds_nothing_that_makes_xml_ill_formed)
{
    struct text text = text_in(&arena);

    text_markup(&text, SLICE("\0 \x1b \xef\xbf\xbe \xef\xbf\xbf \xff \xe6<\t\n😀"));
    assert_slice(text_slice(&text), "\ufffd \ufffd \ufffd \ufffd \ufffd \ufffd&#60;\t\n😀");
}

TEST(percent_encoding_returns_every_byte)
{
    struct text all = text_in(&arena), encoded = text_in(&arena);

    for (int byte = 0; byte < 256; byte++)
        text_char(&all, (char)byte);
    text_percent_encode(&encoded, text_slice(&all), "-");
    assert_contains(text_slice(&encoded).ptr, "%2C-%2E%2F0123456789%3A");
    assert_true(slice_equal(text_decoded(&arena, text_slice(&encoded)), text_slice(&all)));
}

TEST(a_stray_percent_sign_stands_for_itself)
{
    assert_slice(text_decoded(&arena, SLICE("%zz %4z %%41 %2541 %6a %4")), "%zz %4z %A %41 j %4");
}

TEST(only_ascii_letters_are_lowered)
{
    assert_string_equal(text_lower(&arena, SLICE("Ab-É")).ptr, "ab-É");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(growing_keeps_what_was_added),
        cmocka_unit_test(numbers_are_written_whole),
        cmocka_unit_test(markup_cannot_open_a_tag_or_leave_an_attribute),
        cmocka_unit_test(markup_holds_nothing_that_makes_xml_ill_formed),
        cmocka_unit_test(percent_encoding_returns_every_byte),
        cmocka_unit_test(a_stray_percent_sign_stands_for_itself),
        cmocka_unit_test(only_ascii_letters_are_lowered),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
