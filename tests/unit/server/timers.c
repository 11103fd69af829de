#include "server/timers.h"

#include "../unit.h"

enum { TIMERS = 50, STEPS = 20000 };

TEST(the_first_timer_is_the_earliest_after_any_setting_and_cancelling)
{
    struct timer all[TIMERS] = { 0 };
    int64_t due_ns[TIMERS] = { 0 }; /* 0: not set. */
    struct timers timers = { 0 };
    uint64_t seed = 1;

    for (int step = 0; step < STEPS; step++) {
        size_t chosen = next_random(&seed) % TIMERS;
        if (step % 3 == 0 && timers_first(&timers))
            chosen = (size_t)(timers_first(&timers) - all);

        due_ns[chosen] = next_random(&seed) % 2 ? (int64_t)(next_random(&seed) % 1000) + 1 : 0;
        if (due_ns[chosen] != 0)
            timers_set(&timers, &all[chosen], due_ns[chosen]);
        else
            timers_cancel(&timers, &all[chosen]);

        int64_t earliest_ns = 0;
        for (size_t i = 0; i < TIMERS; i++)
            if (due_ns[i] != 0 && (earliest_ns == 0 || due_ns[i] < earliest_ns))
                earliest_ns = due_ns[i];
        assert_int_equal(timers_first(&timers) ? timers_first(&timers)->due_ns : 0, earliest_ns);
    }
    timers_free(&timers);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_timer_is_the_earliest_after_any_setting_and_cancelling),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
