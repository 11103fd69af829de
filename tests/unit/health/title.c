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
    assert_slice(title_of("<title>A <b>bold</b> 1 < 2</title><p>No"), "A bold 1 < 2");
    assert_slice(title_of("<title>Bob&#146;s &#150; AT&T</title>"), "Bob’s – AT&T");
    assert_slice(title_of("<title> </title><h1>No</h1>"), "");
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

TEST(a_mark_comes_before_the_header_and_that_before_a_meta_element)
{
    struct slice title;

    assert_slice(title_as("text/html; charset=latin1", "\xef\xbb\xbf<title>é</title>"), "é");
    assert_int_equal(title_of_page(SLICE("text/html; charset=utf-8"),
                                   SLICE("\xfe\xff\0<\0t\0i\0t\0l\0e\0>\0\xe9"), &arena, &error,
                                   &title),
                     ST_OK);
    assert_slice(title, "é");
    assert_slice(title_as("text/html; charset='latin1'", "<meta charset=koi8-r><title>\xe9"), "é");
    assert_slice(title_as("text/html; charset=none", "<meta charset=koi8-r><title>\xc4\xc1"), "да");
    assert_slice(title_of("<title>\xe4\xe0</title><meta name=a><meta charset=Windows-1251>"), "да");
    assert_slice(title_of("<meta content='text/html; charset=koi8-r' http-equiv=Content-Type>"
                          "<title>\xc4\xc1</title>"),
                 "да");
    assert_slice(title_of("<meta charset=UTF-16><title>Plain</title>"), "Plain");
}

TEST(an_encoding_has_the_characters_that_browsers_give_it)
{
    assert_slice(title_of("<title>It\x92s</title>"), "It’s");
    assert_slice(title_of("<meta charset=iso-8859-1><title>It\x92s</title>"), "It’s");
    assert_slice(title_of("<meta charset=Shift_JIS><title>\x93\xfa\x87\x40~</title>"), "日①~");
    assert_slice(title_of("<meta charset=gb2312><title>\xe9\x46</title>"), "镕");
    assert_slice(title_of("<meta charset=ks_c_5601-1987><title>\x8c\x63</title>"), "똠");
}

TEST(a_bad_byte_costs_only_itself)
{
    assert_slice(title_as("text/html; charset=utf-8", "<!-- \xe9 --><title>é \xff é</title>"),
                 "é \ufffd é");
    assert_slice(title_as("text/html; charset=windows-1252", "<!-- \x81 --><title>\xe9"), "é");
}

TEST(a_title_is_found_anywhere_in_the_pages_start)
{
    const char *filler =
        copies_of("<link rel=a href='é'><script>s = '<b>'</script><!-- c -->", "", 150);

    for (size_t shift = 0; shift < 4100; shift += 7)
        assert_slice(title_of(text_format(&arena, "%*s%s<title>Grüße &amp; 文档</title>",
                                          (int)shift, "", filler)
                                  .ptr),
                     "Grüße & 文档");
}

TEST(a_page_that_is_costly_to_parse_is_given_up)
{
    struct text page = text_in(&arena);

    text_str(&page, "<html");
    for (int i = 0; i < 21000; i++)
        text_printf(&page, " a%04x", i);
    text_str(&page, "><title>Too late</title>");
    assert_true(page.len < TITLE_PAGE_MAX_BYTES);
    assert_slice(title_of(text_slice(&page).ptr), "");
}

TEST(it_is_one_line_within_the_fields_limit)
{
    assert_slice(title_of("<title>\n  One\r\n\ttwo&nbsp;three </title>"), "One two three");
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
        cmocka_unit_test(a_mark_comes_before_the_header_and_that_before_a_meta_element),
        cmocka_unit_test(an_encoding_has_the_characters_that_browsers_give_it),
        cmocka_unit_test(a_bad_byte_costs_only_itself),
        cmocka_unit_test(a_title_is_found_anywhere_in_the_pages_start),
        cmocka_unit_test(a_page_that_is_costly_to_parse_is_given_up),
        cmocka_unit_test(it_is_one_line_within_the_fields_limit),
        cmocka_unit_test(damaged_pages_give_printable_text),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
