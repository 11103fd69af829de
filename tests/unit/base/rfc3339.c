#include "base/rfc3339.h"
#include "../unit.h"

static int64_t parsed(const char *text)
{
    int64_t unix_ms = 0;

    if (rfc3339_parse(slice_of(text), &error, &unix_ms) != ST_OK)
        fail_msg("%s: %s", text, error.detail);
    return unix_ms;
}

static const char *refusal(const char *text)
{
    int64_t unix_ms;

    if (rfc3339_parse(slice_of(text), &error, &unix_ms) != ST_INVALID)
        fail_msg("%s was accepted", text);
    return error.detail;
}

#define assert_utc(given, expected) \
    assert_string_equal(rfc3339_format(parsed(given)).text, expected)

TEST(times_count_from_1970_and_go_past_2038)
{
    assert_int_equal(parsed("1970-01-01T00:00:00Z"), 0);
    assert_int_equal(parsed("1969-12-31T23:59:59.999Z"), -1);
    assert_int_equal(parsed("2038-01-19T03:14:08Z"), (INT64_C(1) << 31) * 1000);
}

TEST(an_offset_is_taken_off)
{
    assert_utc("2040-06-01T12:00:00+03:00", "2040-06-01T09:00:00Z");
    assert_utc("2040-12-31T23:00:00-03:30", "2041-01-01T02:30:00Z");
    assert_utc("2040-06-01t12:00:00z", "2040-06-01T12:00:00Z");
}

TEST(a_fraction_is_cut_to_milliseconds)
{
    assert_utc("2040-06-01T12:00:00.5Z", "2040-06-01T12:00:00.500Z");
    assert_utc("2040-06-01T12:00:00.0129999999999999999999Z", "2040-06-01T12:00:00.012Z");
}

TEST(another_form_is_shown_the_right_one)
{
    static const char *const texts[] = {
        "",
        "2040-06-01",
        "2040-06-01T12:00:00",
        "2040-06-01T12:00Z",
        "2040-6-1T12:00:00Z",
        "2040-06-01T24:00:00Z",
        "2040-06-01T12:00:00.Z",
        "2040-06-01T12:00:00+0300",
        "2040-06-01T12:00:00+24:00",
        "2040-06-01T12:00:00Z ",
        "-040-06-01T12:00:00Z",
        "2222222222",
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_contains(refusal(texts[i]), "such as 2040-06-01T12:00:00Z");
}

TEST(the_calendar_is_checked)
{
    assert_utc("2400-02-29T00:00:00Z", "2400-02-29T00:00:00Z");
    assert_contains(refusal("2100-02-29T00:00:00Z"), "no such day");
    assert_contains(refusal("2040-04-31T00:00:00Z"), "no such day");
    assert_contains(refusal("2040-13-01T00:00:00Z"), "no such day");
    assert_contains(refusal("2040-01-00T00:00:00Z"), "no such day");
    assert_contains(refusal("9999-12-31T23:59:59-00:01"), "0000 to 9999");
}

TEST(a_leap_second_ends_a_day_in_utc)
{
    assert_utc("2017-01-01T02:59:60+03:00", "2017-01-01T00:00:00Z");
    assert_contains(refusal("2016-12-31T23:59:60+03:00"), "leap second");
}

TEST(what_is_written_reads_back)
{
    const int64_t first = parsed("0000-01-01T00:00:00Z"), last = parsed("9999-12-31T23:59:59.999Z");
    uint64_t seed = 1;

    for (int i = 0; i < 5000; i++) {
        int64_t unix_ms = first + (int64_t)(next_random(&seed) % (uint64_t)(last - first));
        assert_int_equal(parsed(rfc3339_format(unix_ms).text), unix_ms);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(times_count_from_1970_and_go_past_2038),
        cmocka_unit_test(an_offset_is_taken_off),
        cmocka_unit_test(a_fraction_is_cut_to_milliseconds),
        cmocka_unit_test(another_form_is_shown_the_right_one),
        cmocka_unit_test(the_calendar_is_checked),
        cmocka_unit_test(a_leap_second_ends_a_day_in_utc),
        cmocka_unit_test(what_is_written_reads_back),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
