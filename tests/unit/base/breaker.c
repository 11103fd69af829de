#include "base/breaker.h"
#include "../unit.h"

static void fail_times(struct breaker *breaker, int count, int64_t now_ns)
{
    while (count-- > 0)
        breaker_failed(breaker, SLICE("server"), "timeout", BREAKER_PAUSE_MAX_NS, now_ns);
}

TEST(only_failures_in_a_row_open_it)
{
    struct breaker breaker = { 0 };

    fail_times(&breaker, BREAKER_FAILURES - 1, 0);
    breaker_succeeded(&breaker, SLICE("server"));
    fail_times(&breaker, BREAKER_FAILURES - 1, 0);
    assert_true(breaker_admit(&breaker, 0));
    fail_times(&breaker, 1, 0);
    assert_true(breaker_is_open(&breaker));
    assert_false(breaker_admit(&breaker, 0));
}

TEST(an_open_one_allows_one_call_per_pause_even_if_that_never_reports)
{
    struct breaker breaker = { 0 };

    fail_times(&breaker, BREAKER_FAILURES, 0);
    for (int64_t due_ns = BREAKER_PAUSE_NS, pause_ns = due_ns; due_ns < 8 * BREAKER_PAUSE_NS;
         due_ns += pause_ns, pause_ns += pause_ns / 4) {
        assert_false(breaker_admit(&breaker, due_ns - 1));
        assert_true(breaker_admit(&breaker, due_ns));
        assert_false(breaker_admit(&breaker, due_ns));
    }
}

/* How many calls reach a server that fails them all, from a client that tries every 10 ms. */
static int calls_within(struct breaker *breaker, int64_t from_s, int64_t to_s, int64_t pause_max_ns)
{
    int calls = 0;

    for (int64_t now_ns = from_s * NS_PER_S; now_ns < to_s * NS_PER_S; now_ns += 10 * NS_PER_MS) {
        if (breaker_admit(breaker, now_ns)) {
            breaker_failed(breaker, SLICE("server"), "refused", pause_max_ns, now_ns);
            calls++;
        }
    }
    return calls;
}

TEST(the_pause_grows_as_far_as_the_failure_allows_and_starts_anew_after_a_success)
{
    struct breaker breaker = { 0 };

    assert_in_range(calls_within(&breaker, 0, 3600, 900 * NS_PER_S), 30, 40);
    breaker_succeeded(&breaker, SLICE("server"));
    assert_in_range(calls_within(&breaker, 3600, 3660, BREAKER_PAUSE_MAX_NS), 18, 24);
    assert_int_equal(calls_within(&breaker, 3660, 3720, BREAKER_PAUSE_MAX_NS), 12);
    assert_in_range(calls_within(&breaker, 3720, 3780, BREAKER_PAUSE_NS), 110, 120);
}

TEST(one_success_closes_it)
{
    struct breaker breaker = { 0 };

    fail_times(&breaker, 100, 0);
    breaker_succeeded(&breaker, SLICE("server"));
    assert_false(breaker_is_open(&breaker));
    assert_true(breaker_admit(&breaker, 0));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_failures_in_a_row_open_it),
        cmocka_unit_test(an_open_one_allows_one_call_per_pause_even_if_that_never_reports),
        cmocka_unit_test(
            the_pause_grows_as_far_as_the_failure_allows_and_starts_anew_after_a_success),
        cmocka_unit_test(one_success_closes_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
