#include "../buckets.h"

static struct pour_result add(const struct task *task, int64_t cost)
{
    const struct limit_rule *rule = rule_at(task, 0);
    struct bucket_key key = bucket_key_text(rule, SLICE("k"));

    return bucket_table_pour(task, rule, &key,
                             (struct pour){ .volume_ns = cost * rule->shape.drip_ns });
}

static int64_t level(const struct task *task)
{
    return bucket_level(&rule_at(task, 0)->shape, add(task, 0).backlog_ns);
}

static void assert_waits(const struct task *task, int64_t wait_ms)
{
    struct pour_result result = add(task, 1);

    assert_false(result.is_refused);
    assert_int_equal(result.wait_ns, wait_ms * NS_PER_MS);
}

static void assert_refuses(const struct task *task, int64_t retry_ns)
{
    struct pour_result result = add(task, 1);

    assert_true(result.is_refused);
    assert_int_equal(result.wait_ns, retry_ns);
}

TEST(of_ten_at_once_five_are_paced_and_five_refused)
{
    struct task task = task_with("[limit a]\nrate = 1r/100ms\nburst = 5");

    for (int64_t i = 0; i < 5; i++)
        assert_waits(&task, 100 * i);
    for (int i = 0; i < 5; i++)
        assert_refuses(&task, 100 * NS_PER_MS);
}

TEST(nodelay_still_fills_the_bucket_and_one_place_frees_each_drip)
{
    struct task task = task_with("[limit a]\nrate = 1r/100ms\nburst = 5\nnodelay = true");

    for (int i = 0; i < 5; i++)
        assert_waits(&task, 0);
    for (int i = 0; i < 3; i++) {
        task.now.ns += 100 * NS_PER_MS - 1;
        assert_refuses(&task, 1);
        task.now.ns += 1;
        assert_waits(&task, 0);
    }
}

TEST(delay_lets_the_first_go_and_paces_the_rest)
{
    struct task task = task_with("[limit a]\nrate = 1r/100ms\nburst = 5\ndelay = 3");
    static const int64_t waits_ms[] = { 0, 0, 0, 100, 200 };

    for (size_t i = 0; i < COUNT_OF(waits_ms); i++)
        assert_waits(&task, waits_ms[i]);
    assert_refuses(&task, 100 * NS_PER_MS);
}

TEST(one_a_minute_is_one_every_sixty_seconds_exactly)
{
    struct task task = task_with("[limit a]\nrate = 1r/m");

    for (int i = 0; i < 1000; i++) {
        assert_waits(&task, 0);
        task.now.ns += 60 * NS_PER_S - 1;
        assert_refuses(&task, 1);
        task.now.ns += 1;
    }
}

TEST(what_may_not_wait_is_refused_and_not_charged)
{
    const struct bucket_shape shape = { .drip_ns = 100, .burst = 5, .at_once = 1 };
    const struct pour pour = { POUR_ADD, 100, .must_not_wait = true };
    struct pour_result result = bucket_pour(&shape, 30, pour);

    assert_true(result.is_refused);
    assert_int_equal(result.wait_ns, 30);
    assert_int_equal(result.backlog_ns, 30);
    assert_false(bucket_pour(&shape, 0, pour).is_refused);
}

TEST(a_new_rate_keeps_the_level_up_to_the_new_capacity)
{
    struct task task = task_with("[limit a]\nrate = 1r/d\nburst = 10");

    add(&task, 7);
    task.settings = configured_by_text("[limit a]\nrate = 10r/s\nburst = 10");
    assert_int_equal(level(&task), 7);
    task.now.ns += 200 * NS_PER_MS;
    assert_int_equal(level(&task), 5);
    task.settings = configured_by_text("[limit a]\nrate = 1r/h\nburst = 3");
    assert_refuses(&task, 3600 * NS_PER_S);
    task.settings = configured_by_text("[limit renamed]\nrate = 1r/h\nburst = 3");
    assert_int_equal(level(&task), 0);
}

enum { QUEUE_MAX = 16 };

/* The plain way: a line of requests, of which the first leaves after one drip at the head. */
struct queue {
    int64_t leaves_at_ns[QUEUE_MAX];
    int64_t count;
};

static struct pour_result simulate(struct queue *queue, const struct bucket_shape *shape,
                                   int64_t cost, int64_t now_ns)
{
    int64_t *leaves = queue->leaves_at_ns;

    while (queue->count > 0 && leaves[0] <= now_ns)
        memmove(leaves, leaves + 1, (size_t)--queue->count * sizeof *leaves);
    if (queue->count + cost > shape->burst)
        return (struct pour_result){ .is_refused = true,
                                     .wait_ns =
                                         leaves[queue->count + cost - shape->burst - 1] - now_ns };
    for (; cost > 0; cost--, queue->count++)
        leaves[queue->count] = (queue->count ? leaves[queue->count - 1] : now_ns) + shape->drip_ns;

    int64_t to_leave_first = queue->count - shape->at_once;
    return (struct pour_result){ .wait_ns =
                                     to_leave_first > 0 ? leaves[to_leave_first - 1] - now_ns : 0 };
}

static int64_t below(uint64_t *seed, int64_t bound)
{
    return (int64_t)(next_random(seed) % (uint64_t)bound);
}

static void compare_with_queue(struct task *task, uint64_t *seed)
{
    const struct bucket_shape *shape = &rule_at(task, 0)->shape;
    struct queue queue = { 0 };

    for (int step = 0; step < 300; step++) {
        const int64_t pauses_ns[] = {
            0, 0, 1, shape->drip_ns - 1, shape->drip_ns, below(seed, 4 * shape->drip_ns)
        };
        int64_t cost = below(seed, 8) == 0 ? 1 + below(seed, shape->burst) : 1;
        task->now.ns += pauses_ns[below(seed, COUNT_OF(pauses_ns))];

        struct pour_result expected = simulate(&queue, shape, cost, task->now.ns);
        struct pour_result actual = add(task, cost);
        assert_int_equal(actual.is_refused, expected.is_refused);
        assert_int_equal(actual.wait_ns, expected.wait_ns);
        assert_int_equal(bucket_level(shape, actual.backlog_ns), queue.count);
    }
}

TEST(the_arithmetic_agrees_with_a_simulated_queue)
{
    static const char *const rates[] = { "1r/d",     "7r/d", "13r/h",  "1r/m",     "40r/m",
                                         "1r/100ms", "3r/s", "999r/s", "70001r/s", "1000000r/s" };
    struct task task = task_with("");
    uint64_t seed = 3;

    for (size_t round = 0; round < 200; round++) {
        int64_t burst = 1 + below(&seed, QUEUE_MAX);
        task.settings = configured_by_text(
            text_format(&arena, "[limit r%zu]\nrate=%s\nburst=%d\ndelay=%d", round,
                        rates[round % COUNT_OF(rates)], (int)burst, (int)(1 + below(&seed, burst)))
                .ptr);
        compare_with_queue(&task, &seed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(of_ten_at_once_five_are_paced_and_five_refused),
        cmocka_unit_test(nodelay_still_fills_the_bucket_and_one_place_frees_each_drip),
        cmocka_unit_test(delay_lets_the_first_go_and_paces_the_rest),
        cmocka_unit_test(one_a_minute_is_one_every_sixty_seconds_exactly),
        cmocka_unit_test(what_may_not_wait_is_refused_and_not_charged),
        cmocka_unit_test(a_new_rate_keeps_the_level_up_to_the_new_capacity),
        cmocka_unit_test(the_arithmetic_agrees_with_a_simulated_queue),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
