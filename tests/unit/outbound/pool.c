#include "outbound/pool.h"

#include "servers.h"

#define PATIENCE_NS (60 * NS_PER_S)

#define assert_lacks(actual, part)                         \
    do {                                                   \
        if (strstr(actual, part))                          \
            fail_msg("\"%s\" has \"%s\"", actual, (part)); \
    } while (0)

static struct outbound_pool *pool;
static const char *seen; /* The servers' journal of the last fetch. */

static int open_pool(void **state)
{
    clearenv();
    pool = outbound_pool_new();
    return 0;
}

static int close_pool(void **state)
{
    outbound_pool_free(pool);
    return 0;
}

/* Puts the servers' port in place of each P. */
static const char *ported(const char *pattern)
{
    struct text text = text_in(&arena);

    for (const char *at = pattern; *at; at++)
        if (*at == 'P' && at > pattern && at[-1] == ':')
            text_int(&text, port);
        else
            text_char(&text, *at);
    return text_slice(&text).ptr;
}

static struct outbound_guard *allowing(const char *list)
{
    struct outbound_guard *guard = arena_new(&arena, struct outbound_guard, 1);

    guard->setting = "some_networks";
    assert_int_equal(networks_parse(slice_of(list), &arena, &error, &guard->allowed), ST_OK);
    return guard;
}

static void start(const char *url, struct outbound_request request, void *tag)
{
    request.url = slice_of(ported(url));
    request.deadline_ns = request.deadline_ns ?: clock_ns() + PATIENCE_NS;
    if (!request.truncates_body)
        request.reply_max_bytes = request.reply_max_bytes ?: 100;
    outbound_start(pool, &request, tag);
}

static struct outbound_result next_result(void)
{
    struct outbound_result result;

    assert_true(outbound_next(pool, PATIENCE_NS, &arena, &result));
    seen = take_journal();
    return result;
}

static struct outbound_result fetch(const char *url, struct outbound_request request)
{
    take_journal();
    start(url, request, NULL);
    return next_result();
}

#define FETCH(url, ...) fetch(url, (struct outbound_request){ __VA_ARGS__ })

static struct outbound_reply reply_of(struct outbound_result result)
{
    assert_string_equal(result.error.detail, "");
    assert_int_equal(result.status, ST_OK);
    return result.reply;
}

static void assert_hello(struct outbound_result result)
{
    assert_slice(reply_of(result).body, "hello");
    assert_slice(result.reply.content_type, "text/plain");
}

static void assert_fails(struct outbound_result result, enum status status, const char *cause)
{
    assert_contains(result.error.detail, cause);
    assert_int_equal(result.status, status);
}

static void assert_refused(struct outbound_result result, const char *address)
{
    assert_fails(
        result, ST_FORBIDDEN,
        text_format(&arena, "%s is not a public address, and not in some_networks", address).ptr);
}

static void use_proxy(const char *variable)
{
    setenv(variable, ported("http://127.0.0.1:P"), 1);
}

TEST(a_request_is_copied_and_its_reply_returned)
{
    struct arena passing = { 0 };
    struct slice header = arena_copy(&passing, SLICE("X-Key: secret"));

    start("http://s2.test:P/a",
          (struct outbound_request){ .method = arena_copy(&passing, SLICE("POST")).ptr,
                                     .headers = { &header, 1 },
                                     .body = arena_copy(&passing, SLICE("news")) },
          &passing);
    arena_free(&passing);

    const struct outbound_result result = next_result();
    assert_hello(result);
    assert_ptr_equal(result.tag, &passing);
    assert_int_equal(result.reply.status, 200);
    assert_slice(result.reply.retry_after, "7");
    assert_contains(seen, "2<POST /a HTTP/1.1\r\n");
    assert_contains(seen, "X-Key: secret\r\n");
    assert_contains(seen, "\r\n\r\nnews");
    assert_false(outbound_next(pool, PATIENCE_NS, &arena, &(struct outbound_result){ 0 }));
}

TEST(what_cannot_be_sent_has_a_result_too)
{
    struct slice header = SLICE("A: b\r\nC: d");

    assert_fails(FETCH("ftp://s1.test:P/", 0), ST_INVALID, "must start with http://");
    assert_fails(FETCH("http://s1.test:P/", .headers = { &header, 1 }), ST_INVALID, "control");
    assert_fails(FETCH("http://s1.test:P/", .deadline_ns = 1), ST_UNAVAILABLE, "time ran out");
    assert_fails(FETCH("http://none.test:P/", .guard = allowing("")), ST_UNAVAILABLE, "resolve");
}

TEST(a_silent_server_delays_no_other_and_can_be_given_up)
{
    atomic_bool is_unwanted = false;

    start("http://s1.test:P/silent", (struct outbound_request){ .is_unwanted = &is_unwanted }, 0);
    assert_hello(FETCH("http://s1.test:P/", 0));
    assert_false(outbound_next(pool, 0, &arena, &(struct outbound_result){ 0 }));
    is_unwanted = true;
    assert_fails(next_result(), ST_UNAVAILABLE, "aborted");
    assert_fails(FETCH("http://s1.test:P/stalled", .deadline_ns = clock_ns() + 50 * NS_PER_MS),
                 ST_UNAVAILABLE, "time");
}

TEST(a_silent_name_server_delays_neither_others_nor_the_end)
{
    use_proxy("http_proxy");
    start("http://slow.test:P/", (struct outbound_request){ .guard = allowing("") }, NULL);
    assert_hello(FETCH("http://s2.test:P/", .guard = allowing("127.0.0.2")));
    sem_wait(&slow_lookup_began);
    outbound_pool_free(pool);
    pool = NULL;
    sem_post(&slow_lookup_may_end);
}

TEST(the_size_of_a_reply_is_capped)
{
    assert_hello(FETCH("http://s1.test:P/", .reply_max_bytes = 5));
    assert_fails(FETCH("http://s1.test:P/", .reply_max_bytes = 4), ST_TOO_LARGE, "over 4 bytes");
    assert_fails(FETCH("http://s1.test:P/endless", 0), ST_TOO_LARGE, "over 100 bytes");
    assert_fails(FETCH("http://s1.test:P/endless-headers", .truncates_body = true), ST_TOO_LARGE,
                 "headers have over");
    assert_lacks(seen, "Accept-Encoding");
}

TEST(the_start_of_a_body_can_be_enough)
{
    static const struct {
        const char *url;
        size_t bytes;
        int status;
        const char *body;
    } rows[] = {
        { "http://s1.test:P/endless", 12, 200, "012345678901" },
        { "http://s1.test:P/endless", 0, 200, "" },
        { "http://s1.test:P/stalled", 3, 200, "abc" },
        { "http://s1.test:P/no-body", 0, 404, "" },
        { "http://s1.test:P/", 99, 200, "hello" },
    };

    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        const struct outbound_result result =
            FETCH(rows[i].url, .reply_max_bytes = rows[i].bytes, .truncates_body = true);

        assert_slice(reply_of(result).body, rows[i].body);
        assert_int_equal(result.reply.status, rows[i].status);
        assert_true(result.took_ns < PATIENCE_NS - NS_PER_S); /* Not ended by its deadline. */
    }
}

TEST(a_redirect_is_made_absolute_and_not_followed)
{
    const struct outbound_reply reply =
        reply_of(FETCH("http://s1.test:P/endless-redirect", .truncates_body = true));

    assert_int_equal(reply.status, 302);
    assert_slice(reply.location, "/");
    assert_slice(reply.redirect_url, ported("http://s1.test:P/"));
    assert_slice(reply_of(FETCH("http://s1.test:P/201?/a", 0)).redirect_url, "");
}

TEST(a_refused_address_is_never_connected_to)
{
    static const char *const urls[] = { "http://127.0.0.2:P/", "http://s2.test:P/",
                                        "https://s2.test:P/", "http://0x7f.2:P/",
                                        "http://[::ffff:127.0.0.2]:P/" };

    for (size_t i = 0; i < COUNT_OF(urls); i++) {
        assert_refused(FETCH(urls[i], .guard = allowing("127.0.0.1")), "127.0.0.2");
        assert_string_equal(seen, "");
    }
}

TEST(the_refused_addresses_of_a_name_are_skipped)
{
    assert_hello(FETCH("http://s123.test:P/", .guard = allowing("127.0.0.3")));
    assert_true(slice_starts(slice_of(seen), SLICE("3 accepts\n3<GET")));
}

TEST(a_connection_is_reused_only_where_the_guard_allows_it)
{
    assert_hello(FETCH("http://s12.test:P/", 0));
    assert_contains(seen, "1 accepts");
    assert_hello(FETCH("http://s12.test:P/", .guard = allowing("127.0.0.1")));
    assert_true(slice_starts(slice_of(seen), SLICE("1<GET")));
    reply_of(FETCH("http://s12.test:P/", .guard = allowing("127.0.0.1"), .truncates_body = true));
    assert_hello(FETCH("http://s12.test:P/", .guard = allowing("127.0.0.0/8")));
    assert_true(slice_starts(slice_of(seen), SLICE("1<GET")));

    assert_hello(FETCH("http://s12.test:P/", .guard = allowing("127.0.0.2")));
    assert_true(slice_starts(slice_of(seen), SLICE("2 accepts\n2<GET")));
    assert_refused(FETCH("http://s12.test:P/", .guard = allowing("")), "127.0.0.1");
    assert_string_equal(seen, "");
}

TEST(a_proxy_is_asked_for_the_checked_address)
{
    use_proxy("http_proxy");
    assert_hello(FETCH("http://s12.test:P/end", .guard = allowing("127.0.0.2")));
    assert_contains(seen, ported("1<CONNECT 127.0.0.2:P "));
    assert_contains(seen, ported("Host: s12.test:P\r\n"));
    assert_contains(seen, "1<GET /end");
    assert_lacks(seen, "CONNECT 127.0.0.1");
    assert_lacks(seen, "2 accepts");

    assert_refused(FETCH("http://s1.test:P/end", .guard = allowing("127.0.0.2")), "127.0.0.1");
    assert_string_equal(seen, "");
}

static enum proxy_fault proxy_fault_of(const char *url)
{
    const struct outbound_result result = FETCH(url, .guard = allowing("127.0.0.0/8"));

    assert_int_equal(result.status, ST_UNAVAILABLE);
    return result.proxy_fault;
}

TEST(a_proxys_fault_is_told_from_the_servers)
{
    use_proxy("http_proxy");
    assert_int_equal(proxy_fault_of("http://s3.test:P/"), PROXY_NO_FAULT);
    assert_int_equal(proxy_fault_of("http://127.0.0.4:P/"), PROXY_REFUSES);
    setenv("no_proxy", "127.0.0.4", 1);
    assert_int_equal(proxy_fault_of("http://127.0.0.4:P/"), PROXY_NO_FAULT);
    setenv("http_proxy", ported("http://127.0.0.4:P"), 1);
    assert_int_equal(proxy_fault_of("http://s2.test:P/"), PROXY_UNREACHABLE);
    setenv("http_proxy", ported("http://unknown.test:P"), 1);
    assert_int_equal(proxy_fault_of("http://s2.test:P/"), PROXY_UNREACHABLE);
}

TEST(each_proxy_variable_gives_a_tunnel_that_keeps_the_name_for_tls)
{
    static const char *const variables[] = { "https_proxy", "HTTPS_PROXY", "all_proxy",
                                             "ALL_PROXY" };

    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        use_proxy(variables[i]);
        assert_int_equal(FETCH("https://s2.test:P/", .guard = allowing("127.0.0.2")).status,
                         ST_UNAVAILABLE);
        assert_contains(seen, ported("1<CONNECT 127.0.0.2:P "));
        assert_contains(strstr(seen, "1<TLS") ?: "", "s2.test");
        unsetenv(variables[i]);
    }
}

TEST(a_proxy_is_asked_for_the_next_address_if_it_cannot_reach_one)
{
    use_proxy("http_proxy");
    assert_hello(FETCH("http://s32.test:P/", .guard = allowing("127.0.0.2/31")));
    assert_contains(strstr(seen, "CONNECT 127.0.0.3") ?: "", "CONNECT 127.0.0.2");
    assert_fails(FETCH("http://s3.test:P/", .guard = allowing("127.0.0.3")), ST_UNAVAILABLE, "502");
}

TEST(a_tunnel_is_reused_only_for_its_address)
{
    use_proxy("http_proxy");
    assert_hello(FETCH("http://s21.test:P/", .guard = allowing("127.0.0.2")));
    assert_hello(FETCH("http://s21.test:P/", .guard = allowing("127.0.0.2")));
    assert_true(slice_starts(slice_of(seen), SLICE("1<GET")));
    assert_hello(FETCH("http://s21.test:P/", .guard = allowing("127.0.0.1")));
    assert_contains(seen, "1 accepts\n1<CONNECT 127.0.0.1:");
    assert_refused(FETCH("http://s21.test:P/", .guard = allowing("")), "127.0.0.2");
    assert_string_equal(seen, "");
}

TEST(no_proxy_skips_the_proxy_but_not_the_guard)
{
    use_proxy("http_proxy");
    setenv("no_proxy", "s32.test", 1);
    assert_refused(FETCH("http://s32.test:P/", .guard = allowing("127.0.0.1")), "127.0.0.3");
    assert_string_equal(seen, "");
    assert_hello(FETCH("http://s32.test:P/", .guard = allowing("127.0.0.2")));
    assert_true(slice_starts(slice_of(seen), SLICE("2 accepts\n2<GET")));
}

TEST(without_a_guard_a_proxy_gets_the_name_unless_it_is_loopback)
{
    use_proxy("http_proxy");
    assert_hello(FETCH("http://s2.test:P/", 0));
    assert_contains(seen, ported("1<GET http://s2.test:P/ "));
    assert_hello(FETCH("http://127.0.0.2:P/", 0));
    assert_contains(seen, "2<GET / ");
}

#define WITH_POOL(test) cmocka_unit_test_setup_teardown(test, open_pool, close_pool)

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH_POOL(a_request_is_copied_and_its_reply_returned),
        WITH_POOL(what_cannot_be_sent_has_a_result_too),
        WITH_POOL(a_silent_server_delays_no_other_and_can_be_given_up),
        WITH_POOL(a_silent_name_server_delays_neither_others_nor_the_end),
        WITH_POOL(the_size_of_a_reply_is_capped),
        WITH_POOL(the_start_of_a_body_can_be_enough),
        WITH_POOL(a_redirect_is_made_absolute_and_not_followed),
        WITH_POOL(a_refused_address_is_never_connected_to),
        WITH_POOL(the_refused_addresses_of_a_name_are_skipped),
        WITH_POOL(a_connection_is_reused_only_where_the_guard_allows_it),
        WITH_POOL(a_proxy_is_asked_for_the_checked_address),
        WITH_POOL(a_proxys_fault_is_told_from_the_servers),
        WITH_POOL(each_proxy_variable_gives_a_tunnel_that_keeps_the_name_for_tls),
        WITH_POOL(a_proxy_is_asked_for_the_next_address_if_it_cannot_reach_one),
        WITH_POOL(a_tunnel_is_reused_only_for_its_address),
        WITH_POOL(no_proxy_skips_the_proxy_but_not_the_guard),
        WITH_POOL(without_a_guard_a_proxy_gets_the_name_unless_it_is_loopback),
    };

    return cmocka_run_group_tests(tests, start_servers, NULL);
}
