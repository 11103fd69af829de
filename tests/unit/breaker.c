#include "base/breaker.h"
#include "unit.h"

static void fail_times(struct breaker *breaker, int count, int64_t now_ns)
{
    while (count-- > 0)
        breaker_failed(breaker, SLICE("server"), "timeout", now_ns);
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
    for (int64_t due_ns = BREAKER_PAUSE_NS; due_ns < 4 * BREAKER_PAUSE_NS;
         due_ns += BREAKER_PAUSE_NS) {
        assert_false(breaker_admit(&breaker, due_ns - 1));
        assert_true(breaker_admit(&breaker, due_ns));
        assert_false(breaker_admit(&breaker, due_ns));
    }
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
        cmocka_unit_test(one_success_closes_it),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
