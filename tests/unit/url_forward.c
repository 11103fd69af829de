#include "unit.h"
#include "url/forward.h"

/* As the server does it for a request of /CODE/ and then path. */
static struct slice forwarded(const char *target, const char *path)
{
    const struct path_rest rest = { slice_skip(url_clean_path(slice_of(path), &arena), 1),
                                    text_decoded(&arena, slice_of(path + (*path == '/'))) };

    return forward_path(slice_of(target), rest, &arena);
}

TEST(a_path_is_appended_or_takes_the_place_of_each_mark)
{
    static const char *const cases[][3] = {
        { "https://t.example/browse", "ABC-1", "https://t.example/browse/ABC-1" },
        { "https://t.example/browse/", "a/b/", "https://t.example/browse/a/b/" },
        { "https://t.example/browse", "", "https://t.example/browse" },
        { "https://t.example", "@b.example", "https://t.example/@b.example" },
        { "https://t.example?a=/#b", "c", "https://t.example/c?a=/#b" },
        { "https://t.example/a", "%3F%23;\\%25%20é",
          "https://t.example/a/%3F%23%3B%5C%25%20%C3%A9" },
        { "https://t.example/a", "%252e%252e/b", "https://t.example/a/%252e%252e/b" },
        { "https://e.example/?q={path}", "a%20b", "https://e.example/?q=a%20b" },
        { "https://e.example/?q={path}", "", "https://e.example/?q=" },
        { "https://e.example/{path}.html?q={path}#{path}", "a+b&c=d",
          "https://e.example/a+b&c=d.html?q=a%2Bb%26c%3Dd#a%2Bb%26c%3Dd" },
        { "https://e.example/{path}/{other}", "{path}", "https://e.example/%7Bpath%7D/{other}" },
        { "mailto:{path}@example.com", "a@b.example,c", "mailto:a%40b.example%2Cc@example.com" },
        { "com.example.app:{path}", "123", "com.example.app:123" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_slice(forwarded(cases[i][0], cases[i][1]), cases[i][2]);
}

/* Whether a browser takes this for a dot segment, or a server that drops what follows a ; does. */
static bool has_dot_segment(struct slice path)
{
    while (path.len > 0) {
        const struct slice segment = slice_until(path, "/\\");
        const struct slice name = text_decoded(&arena, slice_until(segment, ";"));

        if (slice_is(name, ".") || slice_is(name, ".."))
            return true;
        path = slice_skip(path, segment.len + 1);
    }
    return false;
}

static struct slice from(struct slice url, const char *delimiters)
{
    return slice_skip(url, slice_until(url, delimiters).len);
}

static void assert_confined(const char *target, struct slice result)
{
    struct url before, after;

    assert_int_equal(url_parse(slice_of(target), &arena, &error, &before), ST_OK);
    assert_int_equal(url_parse(result, &arena, &error, &after), ST_OK);
    assert_slice(after.text, result.ptr); /* So a header can carry it. */
    assert_true(slice_equal(after.scheme, before.scheme) && slice_equal(after.host, before.host) &&
                slice_equal(after.port, before.port));
    assert_true(slice_starts(after.path, slice_until(before.path, "{")));
    assert_false(has_dot_segment(after.path));
    for (const char *delimiter = "?&=;#"; *delimiter; delimiter++)
        assert_int_equal(slice_count(from(result, "?#"), *delimiter),
                         slice_count(from(before.text, "?#"), *delimiter));
    assert_true(slice_starts(from(result, "#"), slice_until(from(before.text, "#"), "{")));
    assert_true(slice_has(from(before.text, "#"), '{') ||
                from(result, "#").len == from(before.text, "#").len);
}

TEST(no_path_changes_the_host_climbs_out_or_adds_a_parameter)
{
    static const char *const targets[] = {
        "https://t.example",
        "https://u:p@t.example:8443?a=1#b",
        "https://t.example/a/b",
        "https://t.example/a/?b=1&c=2#d",
        "https://t.example/{path}",
        "https://t.example/a/{path}/b?c=1",
        "https://t.example/a/x{path}.{path}y",
        "https://t.example/?q={path}&b=1#c",
        "https://t.example/a#/b/{path}",
        "app://open",
        "app:/",
        "app:{path}",
        "mailto:{path}@t.example?subject={path}",
    };
    static const char *const pieces[] = {
        "/",   "/",   ".", "..", "%2e", "%2E%2e", "%252e", "%2f", "%252f",       "\\",  "%5c",
        "%3f", "%23", "&", "=",  ";",   "@",      ":",     "%",   "%00",         "%09", "%0d%0a",
        " ",   "+",   "a", "é",  "%ff", "{path}", "%7f",   "2e",  "//b.example",
    };
    uint64_t seed = 16;

    for (int round = 0; round < 20000; round++) {
        const char *target = PICK(&seed, targets);
        struct text path = text_in(&arena);

        for (uint64_t count = next_random(&seed) % 8; count > 0; count--)
            text_str(&path, PICK(&seed, pieces));
        assert_confined(target, forwarded(target, text_slice(&path).ptr));
    }
}

TEST(many_marks_do_not_multiply_a_long_path)
{
    const struct slice target = text_format(&arena, "a:%s", copies_of(FORWARD_MARK, "", 1000));

    assert_in_range(forwarded(target.ptr, copies_of("a", "", 4000)).len, URL_MAX_BYTES + 1,
                    URL_MAX_BYTES + 4000);
}

TEST(a_mark_in_the_authority_is_neither_accepted_nor_replaced)
{
    static const char *const targets[] = { "https://{path}.example/", "https://a.example{path}",
                                           "https://{path}@a.example/", "app://{path}" };

    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        assert_false(forward_accepts(slice_of(targets[i])));
        assert_true(slice_starts(forwarded(targets[i], "b"), slice_of(targets[i])));
    }
    assert_true(forward_accepts(SLICE("https://a.example")));
    assert_true(forward_accepts(SLICE("https://a.example?{path}")));
    assert_true(forward_accepts(SLICE("tel:{path}")));
}

TEST(a_target_that_an_empty_path_would_give_a_host_is_not_accepted)
{
    assert_false(forward_accepts(SLICE("app:{path}//a.example")));
    assert_false(forward_accepts(SLICE("app:/{path}{path}/a.example")));
    assert_true(forward_accepts(SLICE("app:/a/{path}/b")));
    assert_true(forward_accepts(SLICE("app:///{path}/a")));
}

TEST(a_parameter_replaces_all_of_its_name)
{
    static const char *const cases[][3] = {
        { "a:?utm_source=a", "utm_source=b", "a:?utm_source=b" },
        { "a:?x=1&y=2&x=3&z#f?x=4", "x=5&x=6", "a:?y=2&z&x=5&x=6#f?x=4" },
        { "a:?a+b=1&%63=2", "a%20b=3&c", "a:?a%20b=3&c" },
        { "a:?x=1&xx=2&y=x", "X=3", "a:?x=1&xx=2&y=x&X=3" },
        { "a:#?x=1", "x=2", "a:?x=2#?x=1" },
        { "a:?x=1", "", "a:?x=1" },
        { "a:?x=1", "x=\r\n#", "a:?x=%0D%0A%23" },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_slice(forward_query_replacing(slice_of(cases[i][0]), slice_of(cases[i][1]), &arena),
                     cases[i][2]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_is_appended_or_takes_the_place_of_each_mark),
        cmocka_unit_test(no_path_changes_the_host_climbs_out_or_adds_a_parameter),
        cmocka_unit_test(many_marks_do_not_multiply_a_long_path),
        cmocka_unit_test(a_mark_in_the_authority_is_neither_accepted_nor_replaced),
        cmocka_unit_test(a_target_that_an_empty_path_would_give_a_host_is_not_accepted),
        cmocka_unit_test(a_parameter_replaces_all_of_its_name),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
