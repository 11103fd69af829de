#include "base/endpoint.h"
#include "../unit.h"

static void assert_endpoint(const char *text, const char *name, uint16_t port)
{
    struct endpoint endpoint;

    assert_true(endpoint_parse(slice_of(text), 3306, &endpoint));
    assert_string_equal(endpoint.name, name);
    assert_int_equal(endpoint.port, port);
}

TEST(a_server_is_a_path_or_a_host)
{
    assert_endpoint("/run/my db:1.sock", "/run/my db:1.sock", 0);
    assert_endpoint("db.example", "db.example", 3306);
    assert_endpoint("192.0.2.1:65535", "192.0.2.1", 65535);
    assert_endpoint("[2001:db8::1]", "2001:db8::1", 3306);
    assert_endpoint("[fe80::1%eth0]:1", "fe80::1%eth0", 1);
}

TEST(anything_else_is_refused)
{
    static const char *const texts[] = { "",         ":80",     "db:",         "db:0",
                                         "db:65536", "db:-1",   "db:x",        "run/db.sock",
                                         "a b",      "a\tb",    "2001:db8::1", "[::1",
                                         "[::1]80",  "[db]:80", "tcp://db:80" };
    struct endpoint endpoint;

    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(endpoint_parse(slice_of(texts[i]), 3306, &endpoint));
    assert_false(endpoint_parse(SLICE("db"), 0, &endpoint));
}

TEST(a_name_is_never_cut_short)
{
    struct endpoint endpoint;

    assert_true(endpoint_parse(text_format(&arena, "/%0106d", 0), 1, &endpoint));
    assert_false(endpoint_parse(text_format(&arena, "/%0107d", 0), 1, &endpoint));
    assert_false(endpoint_parse(text_format(&arena, "%0256d", 0), 1, &endpoint));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_is_a_path_or_a_host),
        cmocka_unit_test(anything_else_is_refused),
        cmocka_unit_test(a_name_is_never_cut_short),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
