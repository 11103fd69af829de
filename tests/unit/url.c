#include "url/url.h"
#include "unit.h"

struct pair {
    const char *given, *expected;
};

static struct url parsed(const char *raw)
{
    struct url url = { 0 };

    if (url_parse(slice_of(raw), &arena, &error, &url) != ST_OK)
        fail_msg("%s: %s", raw, error.detail);
    return url;
}

static void assert_texts(const struct pair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_slice(parsed(pairs[i].given).text, pairs[i].expected);
}

static const char *refusal(struct slice raw)
{
    struct url url;

    if (url_parse(raw, &arena, &error, &url) != ST_INVALID)
        fail_msg("%.*s was accepted", SLICE_ARG(raw));
    return error.detail;
}

static void assert_refusals(const struct pair *pairs, size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_contains(refusal(slice_of(pairs[i].given)), pairs[i].expected);
}

static struct slice repeated(const char *start, const char *piece, size_t count)
{
    struct text text = text_in(&arena);

    text_str(&text, start);
    while (count-- > 0)
        text_str(&text, piece);
    return text_slice(&text);
}

TEST(what_a_header_can_carry_is_unchanged)
{
    static const char *const urls[] = {
        "https://example.com",
        "https://example.com/a%20b",
        "https://example.com/?q=red+fox",
        "https://example.com/?f[0]={a}^b|c",
        "https://example.com/100%",
        "https://example.com/a/../b//c\\d?#",
        "https://example.com/%e6%96%87?a=%zz#x#y",
        "https://example.com?a@b",
        "https://user:pass@example.com:8443/",
        "https://r3---sn_a.example.com./",
        "http://[2001:db8::1]:8080/x",
        "mailto:a@example.com?subject=Hi",
        "tel:5551234",
        "com.example.app:/callback",
        "app://OpenItem/7",
        "app:///no/host",
    };

    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_slice(parsed(urls[i]).text, urls[i]);
}

TEST(the_rest_is_trimmed_or_encoded)
{
    static const struct pair pairs[] = {
        { " https://example.com/a\n", "https://example.com/a" },
        { "\thttps://example.com/a \r\n", "https://example.com/a" },
        { "https://example.com/annual report.pdf", "https://example.com/annual%20report.pdf" },
        { "https://example.com/文档", "https://example.com/%E6%96%87%E6%A1%A3" },
        { "https://example.com/?é#😀", "https://example.com/?%C3%A9#%F0%9F%98%80" },
        { "mailto:a@example.com?subject=a b", "mailto:a@example.com?subject=a%20b" },
    };

    assert_texts(pairs, COUNT_OF(pairs));
}

TEST(every_client_finds_the_host_that_a_browser_would)
{
    static const struct pair pairs[] = {
        { "HTTPS://Example.com/Doc", "https://example.com/Doc" },
        { "https:example.com/a", "https://example.com/a" },
        { "https:/example.com/a", "https://example.com/a" },
        { "https:////example.com/a", "https://example.com/a" },
        { "https:\\\\example.com\\a", "https://example.com/a" },
        { "https://example.com\\@other.example/", "https://example.com/@other.example/" },
        { "https://a@b@example.com/", "https://a%40b@example.com/" },
        { "https://@example.com/", "https://example.com/" },
        { "https://ex%41mple%2Ecom/", "https://example.com/" },
        { "https://example.com:/", "https://example.com/" },
        { "https://example.com:443/", "https://example.com/" },
        { "https://example.com:0080/", "https://example.com:80/" },
    };

    assert_texts(pairs, COUNT_OF(pairs));
}

TEST(international_names_become_punycode)
{
    static const struct pair pairs[] = {
        { "https://bücher.example.com/", "https://xn--bcher-kva.example.com/" },
        { "https://BÜCHER.example/", "https://xn--bcher-kva.example/" },
        { "https://b%C3%BCcher.example/", "https://xn--bcher-kva.example/" },
        { "https://XN--BCHER-KVA.example/", "https://xn--bcher-kva.example/" },
        { "https://faß.example/", "https://xn--fa-hia.example/" },
        { "https://☃.example/", "https://xn--n3h.example/" },
        { "https://xn--n3h.example/", "https://xn--n3h.example/" },
        { "https://xn----eha.example/", "https://xn----eha.example/" },
        { "https://ｅｘａｍｐｌｅ。com/", "https://example.com/" },
        { "https://r3---sn.bücher.example/", "https://r3---sn.xn--bcher-kva.example/" },
        { "https://a_ü.example/", "https://xn--a_-yka.example/" },
    };

    assert_texts(pairs, COUNT_OF(pairs));
}

TEST(an_address_has_one_spelling)
{
    static const struct pair pairs[] = {
        { "http://0xC0.0.2.01/", "http://192.0.2.1/" },
        { "http://0300.0.513/", "http://192.0.2.1/" },
        { "http://3221225985./", "http://192.0.2.1/" },
        { "http://１９２.0.2.1/", "http://192.0.2.1/" },
        { "http://[2001:DB8:0:0:0:0:0:1]/", "http://[2001:db8::1]/" },
        { "http://[::ffff:192.0.2.1]/", "http://[::ffff:c000:201]/" },
        { "http://[::192.0.2.1]/", "http://[::c000:201]/" },
    };

    assert_texts(pairs, COUNT_OF(pairs));
}

TEST(a_missing_scheme_is_named)
{
    static const char *const urls[] = {
        "example.com",   "example.com/a",  "example.com:8080/a",      "localhost:3000",
        "//example.com", "192.0.2.1:8080", "example.com/?u=http://a", "://example.com",
    };

    for (size_t i = 0; i < COUNT_OF(urls); i++)
        assert_contains(refusal(slice_of(urls[i])), "scheme is missing");
}

TEST(what_no_browser_accepts_is_refused_with_its_cause)
{
    static const struct pair pairs[] = {
        { " \n", "empty" },
        { "https://example.com/a\tb", "control character" },
        { "https://example.com/\r\nSet-Cookie: a=b", "control character" },
        { "https://example.com/\x7f", "control character" },
        { "https://example.com/\xc2\x85", "control character" },
        { "https://example.com/\xff", "UTF-8" },
        { "https://example.com/\xc0\xaf", "UTF-8" },
        { "https://example.com/\xed\xa0\x80", "UTF-8" },
        { "https://", "host is missing" },
        { "https://user@:80/", "host is missing" },
        { "https://\u00ad/", "host is missing" },
        { "app://:80/", "host is missing" },
        { "https://exa mple.com/", "no host name may have" },
        { "https://example.com%2Fa/", "no host name may have" },
        { "https://example.com／a/", "no host name may have" },
        { "https://example%.com/", "no host name may have" },
        { "app://a\\b/", "no host name may have" },
        { "https://example%00.com/", "control character" },
        { "https://xn--a.example/", "international name" },
        { "https://a\u200db.example/", "international name" },
        { "https://faß☃.example/", "international name" },
        { "http://1.2.3.256/", "IPv4" },
        { "http://1.2.3.4.5/", "IPv4" },
        { "http://1.2.3.08/", "IPv4" },
        { "http://18446744073709551617/", "IPv4" },
        { "http://example.1/", "IPv4" },
        { "http://[2001:db8::1/", "IPv6" },
        { "http://[192.0.2.1]/", "IPv6" },
        { "http://[::1]x/", "IPv6" },
        { "https://example.com:65536/", "port" },
        { "https://example.com:-0/", "port" },
        { "https://example.com:80a/", "port" },
    };

    assert_refusals(pairs, COUNT_OF(pairs));
    assert_contains(refusal(SLICE("https://example.com/a\0b")), "control character");
}

TEST(the_limit_applies_after_encoding)
{
    const char *start = "https://example.com/";
    size_t room = URL_MAX_BYTES - strlen(start);

    assert_int_equal(parsed(repeated(start, "a", room).ptr).text.len, URL_MAX_BYTES);
    assert_contains(refusal(repeated(start, "a", room + 1)), "8001 bytes, and the limit is 8000");
    assert_contains(refusal(repeated(start, "é", room / 6 + 1)), "once encoded");
}

TEST(the_parts_are_told_apart)
{
    struct url url = parsed("HTTP://u:p@Example.com:8080/a/b?c/d#e"), mail = parsed("mailto:a@b");

    assert_slice(url.scheme, "http");
    assert_slice(url.host, "example.com");
    assert_slice(url.port, "8080");
    assert_slice(url.path, "/a/b");
    assert_slice(mail.host, "");
    assert_slice(mail.path, "a@b");
}

TEST(the_host_is_found_again_in_the_text)
{
    static const struct pair pairs[] = {
        { "https://example.com", "example.com" },
        { "https://good.example:x@example.com:8/a@b", "example.com" },
        { "https://example.com\\@good.example", "example.com" },
        { "https://example.com#@good.example", "example.com" },
        { "http://[2001:db8::1]:8080/", "[2001:db8::1]" },
        { "mailto:a@example.com?body=http://b/", "" },
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_slice(url_host_of(parsed(pairs[i].given).text), pairs[i].expected);
}

TEST(a_parent_covers_whole_labels)
{
    struct slice names[] = { SLICE("z.test"), SLICE("example.com"), SLICE("b.a.test.") };
    struct slices parents = { names, COUNT_OF(names) };

    url_hosts_sort(parents);
    assert_true(url_hosts_cover(parents, SLICE("z.test")));
    assert_true(url_hosts_cover(parents, SLICE("a.b.Example.com.")));
    assert_true(url_hosts_cover(parents, SLICE("b.a.test")));
    assert_false(url_hosts_cover(parents, SLICE("a.test")));
    assert_false(url_hosts_cover(parents, SLICE("notexample.com")));
    assert_false(url_hosts_cover(parents, SLICE("example.com.test")));
    assert_false(url_hosts_cover(parents, SLICE("")));
}

TEST(a_path_has_one_clean_form)
{
    static const struct pair pairs[] = {
        { "/%66oo", "/foo" },
        { "//foo", "/foo" },
        { "/x/../foo", "/foo" },
        { "/../../foo", "/foo" },
        { "/x/%2e%2E/foo", "/foo" },
        { "/x%2F..%2Ffoo", "/foo" },
        { "foo", "/foo" },
        { "/foo//", "/foo/" },
        { "/foo/.", "/foo/" },
        { "/foo/x/..", "/foo/" },
        { "", "/" },
        { "/..", "/" },
        { "/%2566", "/%66" },
        { "/100%", "/100%" },
        { "/.../.a/a+b", "/.../.a/a+b" },
    };
    const struct slice clean = SLICE("/a/b/");

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_slice(url_clean_path(slice_of(pairs[i].given), &arena), pairs[i].expected);
    assert_ptr_equal(url_clean_path(clean, &arena).ptr, clean.ptr);
}

TEST(a_query_is_added_before_the_fragment)
{
    static const struct pair pairs[] = {
        { "https://e.test/", "https://e.test/?q=1" },
        { "https://e.test/?", "https://e.test/?q=1" },
        { "https://e.test/?a=b", "https://e.test/?a=b&q=1" },
        { "https://e.test/?a=b&", "https://e.test/?a=b&q=1" },
        { "https://e.test/?a=why?", "https://e.test/?a=why?&q=1" },
        { "https://e.test/#/page?x", "https://e.test/?q=1#/page?x" },
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        assert_slice(url_add_query(slice_of(pairs[i].given), SLICE("q=1"), &arena),
                     pairs[i].expected);
    assert_slice(url_add_query(SLICE("a:b"), SLICE(""), &arena), "a:b");
    assert_slice(url_add_query(SLICE("a:b"), SLICE("%41+\r\n#é"), &arena),
                 "a:b?%41+%0D%0A%23%C3%A9");
}

TEST(the_international_part_of_a_host_is_limited)
{
    struct text host = text_in(&arena);
    struct slice name;

    for (int i = 0; i < URL_IDN_LABELS_MAX; i++)
        text_str(&host, "ü.a.");
    assert_int_equal(url_parse_host(text_slice(&host), &arena, &error, &name), ST_OK);
    text_str(&host, "xn--tda");
    assert_int_equal(url_parse_host(text_slice(&host), &arena, &error, &name), ST_INVALID);
    assert_contains(error.detail, "up to 10 international labels");
}

TEST(a_pasted_host_may_come_with_a_wildcard_or_in_a_url)
{
    static const struct pair pairs[] = {
        { "Bad.Example.", "bad.example" },
        { "*.bad.example", "bad.example" },
        { ".bad.example", "bad.example" },
        { "bad.example:8080/a", "bad.example" },
        { "HTTPS://me:secret@bad.example:8/a@b?c", "bad.example" },
        { "https://*.bücher.example/*", "xn--bcher-kva.example" },
        { "bad.example/out?to=https://good.example/", "bad.example" },
        { "https://bad.example\\@good.example/", "bad.example" },
        { "android-app://com.example.mail", "com.example.mail" },
        { "http://0xc0.0.2.1/8", "192.0.2.1" },
        { "192.0.2.1/a", "192.0.2.1" },
        { "[2001:DB8:0::1]:80", "[2001:db8::1]" },
    };

    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct slice host = { 0 };

        if (url_parse_pasted_host(slice_of(pairs[i].given), &arena, &error, &host) != ST_OK)
            fail_msg("%s", error.detail);
        assert_slice(host, pairs[i].expected);
    }
}

TEST(a_pasted_text_that_names_no_one_host_is_refused)
{
    static const char *const texts[] = {
        "",
        ".",
        "*",
        "*.",
        "a.*.test",
        "a..test",
        "a.test b",
        "a.test;b.test",
        "/a",
        "me@a.test",
        "https://",
        "https:/a.test",
        "a.test:x",
        "10.0.0.0/8",
        "mailto:me@a.test",
    };

    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (url_parse_pasted_host(slice_of(texts[i]), &arena, &error, &(struct slice){ 0 }) !=
            ST_INVALID)
            fail_msg("%s was accepted", texts[i]);
        assert_contains(error.detail, text_format(&arena, "'%s' is not a host", texts[i]).ptr);
    }
}

TEST(a_reference_is_resolved_against_its_base)
{
    static const char *const rows[][3] = {
        { "https://u:p@a.test/b/c?d/e#f", "http://g.test", "http://g.test" },
        { "https://u:p@a.test/b/c?d/e#f", "mailto:g", "mailto:g" },
        { "https://u:p@a.test/b/c?d/e#f", "//g.test/h", "https://g.test/h" },
        { "https://u:p@a.test/b/c?d/e#f", "/\\g.test", "https:/\\g.test" },
        { "https://u:p@a.test/b/c?d/e#f", "/g:h", "https://u:p@a.test/g:h" },
        { "https://a.test/b/c?d/e#f", "../g?h:i", "https://a.test/b/../g?h:i" },
        { "https://a.test/b/c?d/e#f", "?g", "https://a.test/b/c?g" },
        { "https://a.test/b/c?d/e#f", "#g", "https://a.test/b/c?d/e#g" },
        { "https://a.test/b/c?d/e#f", "", "https://a.test/b/c?d/e" },
        { "https://a.test", "@g.test", "https://a.test/@g.test" },
        { "https://a.test?b/c", ".g.test", "https://a.test/.g.test" },
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        struct url base;

        assert_int_equal(url_parse(slice_of(rows[i][0]), &arena, &error, &base), ST_OK);
        assert_slice(url_resolve(&base, slice_of(rows[i][1]), &arena), rows[i][2]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_a_header_can_carry_is_unchanged),
        cmocka_unit_test(the_rest_is_trimmed_or_encoded),
        cmocka_unit_test(every_client_finds_the_host_that_a_browser_would),
        cmocka_unit_test(international_names_become_punycode),
        cmocka_unit_test(an_address_has_one_spelling),
        cmocka_unit_test(a_missing_scheme_is_named),
        cmocka_unit_test(what_no_browser_accepts_is_refused_with_its_cause),
        cmocka_unit_test(the_limit_applies_after_encoding),
        cmocka_unit_test(the_parts_are_told_apart),
        cmocka_unit_test(the_host_is_found_again_in_the_text),
        cmocka_unit_test(a_reference_is_resolved_against_its_base),
        cmocka_unit_test(a_parent_covers_whole_labels),
        cmocka_unit_test(a_path_has_one_clean_form),
        cmocka_unit_test(a_query_is_added_before_the_fragment),
        cmocka_unit_test(the_international_part_of_a_host_is_limited),
        cmocka_unit_test(a_pasted_host_may_come_with_a_wildcard_or_in_a_url),
        cmocka_unit_test(a_pasted_text_that_names_no_one_host_is_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
