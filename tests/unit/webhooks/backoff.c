#include "webhooks/backoff.h"

#include "../unit.h"

TEST(retries_begin_soon_slow_down_and_last_two_days)
{
    struct delivery delivery = { .created_ms = DAY_MS, .attempted_ms = DAY_MS, .attempts = 1 };
    int64_t now_ms = DAY_MS, wait_ms = 0;

    assert_in_range(backoff_next_ms(&delivery, 0, now_ms) - now_ms, 1, 9 * MS_PER_S);
    for (int64_t next_ms; (next_ms = backoff_next_ms(&delivery, 0, now_ms)); delivery.attempts++) {
        assert_true(next_ms - now_ms >= wait_ms);
        wait_ms = next_ms - now_ms;
        now_ms = next_ms;
    }
    assert_in_range(now_ms - delivery.created_ms, 2 * DAY_MS, 2 * DAY_MS + 4 * HOUR_MS);
    assert_in_range(delivery.attempts, 15, 25);
}

TEST(a_first_attempt_that_hung_is_repeated_at_once)
{
    const struct delivery delivery = { .attempted_ms = DAY_MS, .attempts = 1 };

    assert_int_equal(backoff_next_ms(&delivery, 0, DAY_MS + 15000), DAY_MS + 15000);
}

TEST(time_in_which_nothing_was_tried_does_not_end_them)
{
    assert_int_not_equal(backoff_next_ms(&(struct delivery){ .attempts = 2 }, 0, 5 * DAY_MS), 0);
}

TEST(a_test_is_tried_once)
{
    assert_int_equal(backoff_next_ms(&(struct delivery){ .type = EVENT_TEST, .attempts = 1 }, 0, 1),
                     0);
}

TEST(a_receiver_may_ask_for_up_to_an_hour)
{
    assert_int_equal(
        backoff_next_ms(&(struct delivery){ .attempts = 1 }, backoff_asked_ms(SLICE("90")), 0),
        90000);
    assert_int_equal(backoff_asked_ms(SLICE("9223372036854775807")), HOUR_MS);
    assert_int_equal(backoff_asked_ms(SLICE("-5")), 0);
    assert_int_equal(backoff_asked_ms(SLICE("")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(retries_begin_soon_slow_down_and_last_two_days),
        cmocka_unit_test(a_first_attempt_that_hung_is_repeated_at_once),
        cmocka_unit_test(time_in_which_nothing_was_tried_does_not_end_them),
        cmocka_unit_test(a_test_is_tried_once),
        cmocka_unit_test(a_receiver_may_ask_for_up_to_an_hour),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
