#include "base/form.h"
#include "../unit.h"
#include "base/text.h"

static struct form encoded(struct slice text)
{
    struct form form = { 0 };

    form_add_encoded(&form, text, &arena);
    return form;
}

TEST(a_form_gives_the_first_value_decoded)
{
    static const char *const pairs[][2] = {
        { "url=a+b%2Bc%26d", "a b+c&d" }, { "urls=1&&url=2&url=3", "2" },
        { "%75rl=a=b", "a=b" },           { "a=1&url", "" },
        { "url=100%", "100%" },           { "url=+a+", " a " },
        { "url=%c3%A9%zz%4", "é%zz%4" },
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        const struct slice value = form_value(encoded(slice_of(pairs[i][0])), "url");
        assert_non_null(value.ptr);
        assert_slice(value, pairs[i][1]);
    }
    assert_null(form_value(encoded(SLICE("a=url&URL=b&url%00=c")), "url").ptr);
}

TEST(a_multipart_body_gives_its_parts)
{
    struct form form = { 0 };

    form_add_multipart(&form,
                       SLICE("--x\r\nContent-Disposition: form-data; name=\"a\"\r\n\r\n1\r\n2"
                             "\r\n--x\r\ncontent-disposition: form-data; NAME=b\r\n"
                             "Content-Type: text/plain; charset=utf-8\r\n\r\n%41\r\n--x--\r\n"),
                       &arena);
    assert_slice(form_value(form, "a"), "1\r\n2");
    assert_slice(form_value(form, "b"), "%41");
    assert_int_equal(form.count, 2);
}

TEST(reading_stops_at_the_limit_and_says_so)
{
    static const char *const units[] = { "a=1&", "&", "--x\r\n" };

    for (size_t i = 0; i < COUNT_OF(units); i++) {
        struct text text = text_in(&arena);
        struct form form = { 0 };

        for (int n = 0; n < FORM_FIELDS_MAX; n++)
            text_str(&text, units[i]);
        assert_int_equal(form_check_whole(encoded(text_slice(&text)), &error), ST_OK);
        for (int n = 0; n < 1000; n++)
            text_str(&text, units[i]);
        (units[i][0] == '-' ? form_add_multipart : form_add_encoded)(&form, text_slice(&text),
                                                                     &arena);
        assert_int_equal(form_check_whole(form, &error), ST_INVALID);
        assert_contains(error.detail, "more than 100 parameters");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_form_gives_the_first_value_decoded),
        cmocka_unit_test(a_multipart_body_gives_its_parts),
        cmocka_unit_test(reading_stops_at_the_limit_and_says_so),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
