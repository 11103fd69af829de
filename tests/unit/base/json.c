#include "base/json.h"
#include "../unit.h"
#include "base/text.h"

static json_object *parsed(const char *text)
{
    json_object *value = NULL;

    if (json_parse(slice_of(text), 1, &arena, &error, &value) != ST_OK)
        fail_msg("%s: %s", text, error.detail);
    return value;
}

static const char *refusal(struct slice text)
{
    json_object *value;

    if (json_parse(text, 1, &arena, &error, &value) != ST_INVALID)
        fail_msg("%.*s was accepted", SLICE_ARG(text));
    return error.detail;
}

TEST(a_document_may_have_a_mark_and_space_around_it)
{
    assert_slice(json_write(parsed("\xef\xbb\xbf {\"a\": 1}\r\n")), "{\"a\":1}");
    assert_null(parsed("null"));
}

TEST(what_is_not_json_is_refused)
{
    static const char *const texts[] = {
        "",
        "{",
        "{\"a\":1,}",
        "[1, ]",
        "[1,,2]",
        "{a:1}",
        "{} {}",
        "{}x",
        "{\"a\":'b'}",
        "/**/{}",
        "[1 2]",
        "{'a':1}",
        "TRUE",
        "nul",
        "NaN",
        "01",
        "1.",
        "1e",
        "-",
        "+1",
        "\"a",
        "\"\\",
        "\"\\x\"",
        "[1]]",
        "{\"a\"}",
        "url=https://example.com",
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_contains(refusal(slice_of(texts[i])), "not valid JSON");
    assert_contains(refusal(SLICE("{}\0{}")), "at byte 2");
    assert_contains(refusal(SLICE("\"\xc0\xaf\"")), "UTF-8");
}

TEST(every_form_of_value_is_read)
{
    assert_slice(json_write(parsed("[0, -1, 10, 0.5, -1.5e+3, 2E7, true, false, null, {}, []]")),
                 "[0,-1,10,0.5,-1.5e+3,2E7,true,false,null,{},[]]");
    assert_slice(json_write(parsed("{\"Café\": \"文档 😀\"}")), "{\"Café\":\"文档 😀\"}");
    assert_slice(json_write(parsed("[\"\\\\\", \"\\\"{,]\\\\\\\"\"]")),
                 "[\"\\\\\",\"\\\"{,]\\\\\\\"\"]");
}

/* An array of count copies of item. */
static struct slice repeated(const char *item, size_t count)
{
    struct text text = text_in(&arena);

    for (size_t i = 0; i < count; i++)
        text_printf(&text, "%c%s", i == 0 ? '[' : ',', item);
    text_char(&text, ']');
    return text_slice(&text);
}

TEST(values_are_counted_but_names_and_the_contents_of_strings_are_not)
{
    json_object *value;

    assert_non_null(parsed(repeated("\"{[,:\\\"{\"", 99).ptr));
    assert_contains(refusal(repeated("0", 100)), "more than 100 JSON values");
    assert_non_null(parsed(repeated("{\"a\":1,\"b\":2,\"c\":3,\"d\":4,\"e\":5,\"f\":6}", 9).ptr));
    assert_contains(refusal(repeated("{}", 10)), "more than 10 JSON objects and arrays");
    assert_contains(refusal(repeated("[]", 20000)), "more than 10 JSON objects and arrays");
    assert_int_equal(json_parse(repeated("{}", 29), 3, &arena, &error, &value), ST_OK);
    assert_int_equal(json_parse(repeated("{}", 30), 3, &arena, &error, &value), ST_INVALID);
}

TEST(depth_is_limited)
{
    assert_non_null(parsed("[[[[[[[[1]]]]]]]]"));
    assert_contains(refusal(SLICE("[[[[[[[[[1]]]]]]]]]")), "more than 8 deep");
}

TEST(an_unknown_member_is_named)
{
    static const char *const known[] = { "url", "expireAt", NULL };

    assert_int_equal(json_expect_members(parsed("{\"url\":1}"), known, &error), ST_OK);
    assert_int_equal(json_expect_members(parsed("{\"url\":1,\"expiresAt\":2}"), known, &error),
                     ST_INVALID);
    assert_string_equal(error.field, "expiresAt");
    assert_int_equal(json_expect_members(parsed("[]"), known, &error), ST_INVALID);
    assert_int_equal(json_expect_members(NULL, known, &error), ST_INVALID);
}

TEST(values_are_not_converted)
{
    struct slice text;
    bool flag;

    assert_int_equal(json_as_text(parsed("\"a\\u0000\\ud83d\\ude00\""), &error, &text), ST_OK);
    assert_true(slice_equal(text, SLICE("a\0😀")));
    assert_int_equal(json_as_text(parsed("1"), &error, &text), ST_INVALID);
    assert_int_equal(json_as_text(NULL, &error, &text), ST_INVALID);
    assert_int_equal(json_as_bool(parsed("\"true\""), &error, &flag), ST_INVALID);
    assert_int_equal(json_as_bool(parsed("true"), &error, &flag), ST_OK);
    assert_true(flag);
}

TEST(a_number_is_whole_and_in_range)
{
    static const char *const texts[] = { "0",
                                         "1.5",
                                         "\"1\"",
                                         "true",
                                         "null",
                                         "1e99",
                                         "9223372036854775808",
                                         "99999999999999999999999" };
    int64_t number;

    assert_int_equal(json_as_int(parsed("9223372036854775807"), 1, INT64_MAX, &error, &number),
                     ST_OK);
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_int_equal(json_as_int(parsed(texts[i]), 1, INT64_MAX, &error, &number), ST_INVALID);
    assert_int_equal(number, INT64_MAX);
}

TEST(a_document_is_written_on_one_line)
{
    json_object *root = json_root_object(&arena), *absent = json_add_array(root, "absent");

    json_add_optional_text(absent, NULL, SLICE(""));
    json_add_null(absent, NULL);
    json_add_time(absent, NULL, 0);
    json_add_text(root, "text", SLICE("/\"\né"));
    json_add_time(root, "time", 1000);
    assert_slice(json_write(root), "{\"absent\":[null,null,null],\"text\":\"/\\\"\\né\","
                                   "\"time\":\"1970-01-01T00:00:01Z\"}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_document_may_have_a_mark_and_space_around_it),
        cmocka_unit_test(what_is_not_json_is_refused),
        cmocka_unit_test(every_form_of_value_is_read),
        cmocka_unit_test(values_are_counted_but_names_and_the_contents_of_strings_are_not),
        cmocka_unit_test(depth_is_limited),
        cmocka_unit_test(an_unknown_member_is_named),
        cmocka_unit_test(values_are_not_converted),
        cmocka_unit_test(a_number_is_whole_and_in_range),
        cmocka_unit_test(a_document_is_written_on_one_line),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
