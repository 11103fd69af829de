#include "health/title.h"

#include "../unit.h"

static struct slice title_as(const char *content_type, const char *page)
{
    struct slice title;

    assert_int_equal(title_of_page(slice_of(content_type), slice_of(page), &arena, &error, &title),
                     ST_OK);
    return title;
}

static struct slice title_of(const char *page)
{
    return title_as("text/html", page);
}

TEST(the_title_is_found_as_a_browser_finds_it)
{
    assert_slice(title_of("<!doctype html><TITLE lang=en>Fish &amp; chips &#8364;5</TITLE>"),
                 "Fish & chips €5");
    assert_slice(title_of("<!-- <title>No</title> --><script>s = '<title>No'</script>"
                          "<title>Yes</title><title>No</title>"),
                 "Yes");
    assert_slice(title_of("<body><svg><title>An icon</title></svg>"), "");
    assert_slice(title_of("<title>Cut o"), "Cut o");
    assert_slice(title_of(""), "");
    assert_slice(title_as("application/pdf", "<title>No</title>"), "");
}

TEST(any_encoding_becomes_utf8)
{
    assert_slice(title_of("<title>Grüße</title>"), "Grüße");
    assert_slice(title_as("text/html; charset=ISO-8859-1", "<title>\x80 \xe9</title>"), "€ é");
    assert_slice(title_as("Text/HTML;charset=\"koi8-r\"", "<title>\xc4\xc1</title>"), "да");
    assert_slice(title_of("<meta charset=windows-1251><title>\xe4\xe0</title>"), "да");
    assert_slice(title_as("text/html; charset=nonsense", "<title>Plain</title>"), "Plain");
}

TEST(it_is_one_line_within_the_fields_limit)
{
    assert_slice(title_of("<title>\n  One\r\n\ttwo&#133;three </title>"), "One two three");
    assert_slice(title_of(text_format(&arena, "<title>%s", copies_of("文", "", 2000)).ptr),
                 copies_of("文", "", 1333));
}

TEST(damaged_pages_give_printable_text)
{
    static const char *const pieces[] = { "<title>", "</title>", "<svg>", "\xff", "\xe6\x96",
                                          "&#0;",    "&#xD800;", "\x1b",  "é",    "<meta charset=",
                                          "utf-16>", "<!--",     "a",     "<",    "&" };
    uint64_t seed = 1;

    for (int round = 0; round < 500; round++) {
        struct text page = text_in(&arena);

        for (int i = 0; i < 12; i++)
            text_str(&page, PICK(&seed, pieces));
        assert_true(slice_is_printable(title_of(text_slice(&page).ptr)));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_title_is_found_as_a_browser_finds_it),
        cmocka_unit_test(any_encoding_becomes_utf8),
        cmocka_unit_test(it_is_one_line_within_the_fields_limit),
        cmocka_unit_test(damaged_pages_give_printable_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
