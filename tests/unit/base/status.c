#include "../unit.h"

TEST(a_message_is_printable_whatever_it_quotes)
{
    assert_int_equal(error_set(&error, ST_CONFLICT, "'%s'", "a\r\n\xff é"), ST_CONFLICT);
    assert_string_equal(error.detail, "'a?\?? é'");
}

TEST(a_message_that_is_cut_stays_valid)
{
    struct text quoted = text_in(&arena);

    while (quoted.len < sizeof error.detail)
        text_str(&quoted, "😀");
    error_blame(&error, text_slice(&quoted).ptr,
                error_set(&error, ST_INVALID, "cause %s", text_slice(&quoted).ptr));
    assert_true(slice_is_printable(slice_of(error.detail)));
    assert_true(slice_is_printable(slice_of(error.field)));
    assert_contains(error.detail, ": cause");
}

TEST(only_a_failure_is_blamed_on_a_field)
{
    error_set(&error, ST_INVALID, "too long");
    assert_int_equal(error_blame(&error, "title", ST_OK), ST_OK);
    assert_string_equal(error.field, "");
    assert_int_equal(error_blame(&error, "url", ST_INVALID), ST_INVALID);
    assert_string_equal(error.field, "url");
    assert_string_equal(error.detail, "url: too long");

    error_set(&error, ST_INVALID, "line 3: %s", error.detail);
    assert_string_equal(error.detail, "line 3: url: too long");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_is_printable_whatever_it_quotes),
        cmocka_unit_test(a_message_that_is_cut_stays_valid),
        cmocka_unit_test(only_a_failure_is_blamed_on_a_field),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
