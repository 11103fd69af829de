#include "../configured.h"
#include "config/file.h"
#include "config/load.h"

/* What is said of the file, after its name. */
static const char *refusal(struct slice content)
{
    const char *path = file_with(content);
    const struct settings *settings;

    if (settings_load(path, NULL, &error, &settings) != ST_INVALID)
        fail_msg("%.*s was accepted", SLICE_BRIEF(content));
    assert_true(slice_starts(slice_of(error.detail), slice_of(path)));
    return error.detail + strlen(path);
}

static struct slice password(const char *value)
{
    return configured_by_text(text_format(&arena, "database_password = %s\n", value).ptr)
        ->database_password;
}

TEST(a_file_means_the_same_however_it_was_saved)
{
    static const char *const files[] = {
        "workers = 3\n[domain a.example]\nroot_url = https://b.example/#c\n",
        "\xef\xbb\xbfworkers = 3\r\n\r\n[domain a.example]\r\nroot_url = https://b.example/#c",
        "# a\n; b\n  WORKERS\t=\t3 \n\t[ Domain\ta.example ]\n    root_url=https://b.example/#c\n",
        "workers = 3 # a\n[domain a.example] ; b\nroot_url = https://b.example/#c\t; d\n",
        "workers = '3'\n[domain a.example]\nroot_url = \"https://b.example/#c\" # d\n",
        ("\u00a0workers\u00a0=\u00a03\u200b\n\u00a0\n\u00a0[domain a.example]\u00a0\n"
         "root_url =\u00a0https://b.example/#c"),
        "workers = 2\nworkers: 3\n[domain a.example]\nroot_url: https://b.example/#c\n",
    };

    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const struct settings *settings = configured_by_text(files[i]);
        assert_int_equal(settings->workers, 3);
        assert_slice(domains_find(&settings->served, SLICE("a.example"))->root_url,
                     "https://b.example/#c");
    }
}

TEST(any_password_can_be_written)
{
    assert_slice(password("#a;b=c"), "#a;b=c");
    assert_slice(password("\" a ; b \""), " a ; b ");
    assert_slice(password("'\"a\"'"), "\"a\"");
    assert_slice(password("\"a\"b"), "\"a\"b");
    assert_slice(password("\"a"), "\"a");
    assert_slice(password("; none yet"), "");
}

TEST(an_error_names_file_line_and_cause)
{
    static const char *const cases[][2] = {
        { "\n# a\nworker = 2\n", ":3: worker: unknown setting" },
        { "\r\nworkers = many\r\n", ":2: workers: 'many' is not a whole number" },
        { "workers 2\n", ":1: expected name = value" },
        { "domains = a.example,\n  b.example\n", ":2: expected name = value" },
        { "domains = a.example\ndomains = b c\ndomains = d\n", ":2: domains: 'b c' is not" },
        { "# a\rworkers = 2\r", ":1: lines must end in LF or CRLF" },
        { "[runnel]\n", ":1: a section starts with [limit NAME]" },
        { "[domain]\n", ":1: a section starts with" },
        { "[domain a.example\n", ":1: a section starts with" },
        { "[domain a.example]\n[domain A.example]\n", ":2: [domain A.example] appears twice" },
        { "[domain a.example]\nworkers = 2\n", ":2: workers: unknown in a [domain] section" },
        { "\n[domain a b]\n\n[domain c]\n", ":2: 'a b' is not a host name" },
        { "\n[limit a]\nburst = 2\n", ":2: " },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal(slice_of(cases[i][0])), cases[i][1]);
    assert_contains(refusal(SLICE("\xff\xfew\0o\0")), ":1: the file must be UTF-8 text");
}

TEST(a_file_that_cannot_be_read_is_not_an_empty_one)
{
    const struct settings *settings;

    assert_int_equal(settings_load("/no/such", NULL, &error, &settings), ST_INVALID);
    assert_contains(error.detail, "/no/such: No such file");
    assert_int_equal(settings_load("/", NULL, &error, &settings), ST_INVALID);
    assert_contains(error.detail, "Is a directory");
}

TEST(a_long_line_is_read_whole_or_refused)
{
    struct text line = text_in(&arena);

    text_str(&line, "blocked_hosts = ");
    for (int i = 0; i < 2000; i++)
        text_printf(&line, "host%d.example, ", i);
    assert_int_equal(configured_by_text(text_slice(&line).ptr)->blocked_hosts.count, 2000);
    assert_contains(refusal(text_format(&arena, "user = %0*d", FILE_LINE_MAX_BYTES, 0)),
                    ":1: a line must be shorter than 1 MiB");
}

TEST(the_lines_of_a_list_add_up)
{
    const struct settings *settings = configured_by_text(
        "domains = b.example\nmemcached = a\ntrusted_proxies = 10.0.0.1\nDomains = a.example,\n"
        "memcached =\ntrusted_proxies = ::1\nallowed_schemes = ftp\n"
        "[limit a]\nrate = 1r/s\npath = /a\nmethods = GET\non = not_found\nhost = a\nexempt = ::1\n"
        "path = /b, /c\nmethods = PUT\non = unauthorized, not_found\nhost = b\nexempt = ::2\n"
        "[limit b]\nrate = 1r/s\npath = /d\n");
    const struct limit_rule *rule = settings->limits.rules;

    assert_non_null(domains_find(&settings->served, SLICE("a.example")));
    assert_non_null(domains_find(&settings->served, SLICE("b.example")));
    assert_int_equal(settings->trusted_proxies.count, 2);
    assert_int_equal(settings->memcached.count, 0);
    assert_int_equal(settings->allowed_schemes.count, 1);
    assert_int_equal(rule->paths.count, 3);
    assert_slice(rule->paths.items[0].text, "/a");
    assert_int_equal(rule->methods.count, 2);
    assert_int_equal(rule->hosts.count, 2);
    assert_int_equal(rule->exempt.count, 2);
    assert_int_equal(rule->outcomes, OUTCOME_NOT_FOUND | OUTCOME_UNAUTHORIZED);
    assert_int_equal(rule->next->paths.count, 1);
}

TEST(the_bound_of_a_list_is_for_all_its_lines)
{
    struct text lines = text_in(&arena);

    for (int i = 0; i < 33; i++)
        text_printf(&lines, "memcached = host%d\n", i);
    text_str(&lines, "workers = 2\n");
    assert_contains(refusal(text_slice(&lines)), ":33: memcached: must list from 0 to 32 items");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_means_the_same_however_it_was_saved),
        cmocka_unit_test(any_password_can_be_written),
        cmocka_unit_test(an_error_names_file_line_and_cause),
        cmocka_unit_test(a_file_that_cannot_be_read_is_not_an_empty_one),
        cmocka_unit_test(a_long_line_is_read_whole_or_refused),
        cmocka_unit_test(the_lines_of_a_list_add_up),
        cmocka_unit_test(the_bound_of_a_list_is_for_all_its_lines),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
