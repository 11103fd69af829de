#include "health/verdict.h"

#include "../unit.h"

#define NOW_MS INT64_C(2208988800000) /* 2040-01-01 */

static struct target_result answered(int status, const char *retry_after)
{
    const struct outbound_result result = { .reply = { status,
                                                       .retry_after = slice_of(retry_after) } };

    return verdict_of(&result, NOW_MS, &arena);
}

static struct target_result failed(enum status status, const char *detail)
{
    struct outbound_result result = { 0 };

    result.status = error_plain(&result.error, status, detail);
    return verdict_of(&result, NOW_MS, &arena);
}

TEST(an_error_fails_unless_it_only_turns_the_checker_away)
{
    static const struct {
        int status;
        enum health_verdict verdict;
    } cases[] = {
        { 200, HEALTH_WORKS }, { 304, HEALTH_WORKS },     { 401, HEALTH_WORKS },
        { 403, HEALTH_WORKS }, { 429, HEALTH_POSTPONED }, { 404, HEALTH_FAILS },
        { 410, HEALTH_FAILS }, { 503, HEALTH_FAILS },     { 999, HEALTH_SKIPPED },
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(answered(cases[i].status, "").verdict, cases[i].verdict);
    assert_slice(answered(200, "").remark, "");
    assert_slice(answered(404, "").remark, "answered 404");
}

TEST(a_host_gets_the_pause_that_it_asks_for_up_to_a_day)
{
    assert_int_equal(answered(429, "120").pause_ms, 120000);
    assert_int_equal(answered(503, "Sun, 01 Jan 2040 00:01:00 GMT").pause_ms, 60000);
    assert_int_equal(answered(503, "Sat, 31 Dec 2039 00:00:00 GMT").pause_ms, 0);
    assert_int_equal(answered(429, "99999999999999999999999").pause_ms, DAY_MS);
    assert_int_equal(answered(429, "soon").pause_ms, 5000);
    assert_int_equal(answered(503, "").pause_ms, 0);
    assert_int_equal(answered(200, "120").pause_ms, 0);
}

TEST(silence_fails_and_a_refusal_by_the_guard_names_no_address)
{
    const struct target_result silent = failed(ST_UNAVAILABLE, "a.example: timed out");
    const struct target_result refused = failed(ST_FORBIDDEN, "a.example: 10.1.2.3 is private");

    assert_int_equal(silent.verdict, HEALTH_FAILS);
    assert_slice(silent.remark, "a.example: timed out");
    assert_int_equal(refused.verdict, HEALTH_SKIPPED);
    assert_slice(refused.remark, "is not in a network that Runnel may visit");
}

TEST(an_outage_takes_many_silent_hosts_and_ends_with_any_reply)
{
    struct outage outage = { 0 };

    for (int i = 0; i < 2 * OUTAGE_HOSTS; i++)
        assert_false(outage_excuses(&outage, 1));
    for (int host = 2; host < 2 * OUTAGE_HOSTS; host++)
        assert_int_equal(outage_excuses(&outage, host), host >= OUTAGE_HOSTS);
    assert_true(outage_excuses(&outage, 1));
    outage_end(&outage);
    assert_false(outage_excuses(&outage, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_error_fails_unless_it_only_turns_the_checker_away),
        cmocka_unit_test(a_host_gets_the_pause_that_it_asks_for_up_to_a_day),
        cmocka_unit_test(silence_fails_and_a_refusal_by_the_guard_names_no_address),
        cmocka_unit_test(an_outage_takes_many_silent_hosts_and_ends_with_any_reply),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
