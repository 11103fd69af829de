#include <sched.h>

#include "../buckets.h"

enum { PROCESSES = 8 };

static bool admits(const struct task *task, size_t rule_index, int64_t client)
{
    const struct limit_rule *rule = rule_at(task, rule_index);
    struct bucket_key key = bucket_key_link(rule, client, NULL);
    struct pour pour = { .volume_ns = rule->shape.drip_ns };

    return !bucket_table_pour(task, rule, &key, pour).is_refused;
}

static int64_t count_admitted(const struct task *task, size_t rule, int64_t client, int64_t tries)
{
    int64_t admitted = 0;

    while (tries-- > 0)
        admitted += admits(task, rule, client);
    return admitted;
}

static int64_t evictions(const struct task *task)
{
    return bucket_table_stats(task->shared->buckets)->evictions;
}

struct race {
    _Alignas(64) _Atomic int64_t started;
    _Atomic int64_t admitted, client;
};

typedef void racer_fn(struct task *task, struct race *race);

static pid_t spawn(struct task *task, struct race *race, racer_fn *racer)
{
    pid_t child = fork_child();

    if (child == 0) {
        racer(task, race);
        _exit(0);
    }
    return child;
}

static int64_t run_race(struct task *task, racer_fn *racer)
{
    struct race *race = shared_memory(sizeof *race);
    pid_t children[PROCESSES];

    for (int i = 0; i < PROCESSES; i++)
        children[i] = spawn(task, race, racer);
    for (int i = 0; i < PROCESSES; i++)
        assert_int_equal(wait_for(children[i]), 0);
    return race->admitted;
}

static void await_the_others(struct race *race)
{
    for (race->started++; race->started < PROCESSES;)
        sched_yield();
}

static void hammer_one_bucket(struct task *task, struct race *race)
{
    await_the_others(race);
    race->admitted += count_admitted(task, 0, 1, 50000);
}

TEST(eight_processes_admit_exactly_the_allowance)
{
    struct task task = task_with("[limit a]\nrate = 1r/s\nburst = 300000");

    assert_int_equal(run_race(&task, hammer_one_bucket), 300000);
}

enum { RACED_CLIENTS = 50000 };

/* All go for the same new key, and move on once it is full. Their clocks differ, so that they
 * disagree on which of the other rule's buckets is the emptiest. */
static void race_for_new_keys(struct task *task, struct race *race)
{
    task->now.ns += race->started * NS_PER_S;
    await_the_others(race);
    for (int64_t client; (client = race->client) < RACED_CLIENTS;) {
        if (admits(task, 0, client))
            race->admitted++;
        else
            atomic_compare_exchange_strong(&race->client, &client, client + 1);
    }
}

TEST(a_key_that_several_insert_at_once_gets_one_bucket)
{
    struct task task = task_with("bucket_table_size = 32M\n[limit a]\nrate = 1r/d\nburst = 1\n"
                                 "[limit filler]\nrate = 1r/s\nburst = 100");
    uint64_t seed = 1;

    for (int64_t client = 0; client < 600000; client++) {
        task.now.ns = START_NS - NS_PER_S + (int64_t)(next_random(&seed) % (PROCESSES * NS_PER_S));
        admits(&task, 1, client);
    }
    task.now.ns = START_NS;
    assert_int_equal(run_race(&task, race_for_new_keys), RACED_CLIENTS);
}

/* Inserts, evicts and charges without end, the tested client's bucket too. */
static void churn(struct task *task, struct race *race)
{
    for (;;) {
        admits(task, 1, race->client++);
        admits(task, 0, 1);
    }
}

TEST(a_process_killed_or_frozen_in_mid_update_blocks_nobody)
{
    struct task task = task_with("bucket_table_size = 128K\n[limit a]\nrate = 1r/s\n"
                                 "burst = 1000000000\n[limit b]\nrate = 1r/s\nburst = 3");
    struct race *race = shared_memory(sizeof *race);

    for (int64_t round = 1; round <= 40; round++) {
        int64_t goal = race->client + 2000;
        pid_t child = spawn(&task, race, churn);
        while (race->client < goal)
            sched_yield();
        kill(child, round % 2 ? SIGKILL : SIGSTOP);
        assert_int_equal(waitpid(child, NULL, WUNTRACED), child);

        assert_true(admits(&task, 0, 1));
        assert_true(count_admitted(&task, 1, race->client - 1, 5) >= 2);
        for (int64_t newcomer = 0; newcomer < 500; newcomer++)
            assert_int_equal(count_admitted(&task, 1, -round * 500 - newcomer, 3), 3);
        if (round % 2 == 0) {
            kill(child, SIGKILL);
            wait_for(child);
        }
    }
}

TEST(a_flood_of_new_keys_frees_no_offender_and_locks_no_newcomer_out)
{
    enum { FLOOD = 10000000, OFFENDERS = 1000 };
    struct task task = task_with("[limit a]\nrate = 1r/m\nburst = 1\n");
    int64_t admitted = 0;

    for (int64_t offender = 1; offender <= OFFENDERS; offender++)
        assert_int_equal(count_admitted(&task, 0, -offender, 2), 1);
    task.now.ns += NS_PER_S; /* So every key of the flood is fuller than they are. */
    for (int64_t client = 0; client < FLOOD; client++)
        admitted += admits(&task, 0, client);

    assert_int_equal(admitted, FLOOD);
    for (int64_t offender = 1; offender <= OFFENDERS; offender++)
        assert_false(admits(&task, 0, -offender));
    assert_int_equal(count_admitted(&task, 0, FLOOD, 5), 1);
    assert_int_equal(evictions(&task),
                     FLOOD + OFFENDERS + 1 - (int64_t)bucket_table_slots(task.shared->buckets));
}

TEST(the_emptiest_gives_way_whatever_its_rule)
{
    struct task task = task_with("bucket_table_size = 128K\n[limit fast]\nrate = 10r/s\nburst = 5\n"
                                 "[limit slow]\nrate = 1r/d\nburst = 5");

    count_admitted(&task, 0, 1, 3);
    for (int64_t client = 0; client < 20000; client++)
        count_admitted(&task, 1, client, 2);
    assert_int_equal(count_admitted(&task, 0, 1, 5), 2);
}

TEST(filling_a_public_bucket_with_many_keys_frees_no_offender)
{
    struct task task = task_with("bucket_table_size = 128K\n[limit a]\nrate = 1r/s\nburst = 1\n"
                                 "[bucket open]\nrate = 1r/d\nburst = 3\npublic = true");

    count_admitted(&task, 0, 1, 2);
    for (int64_t client = 0; client < 20000; client++)
        count_admitted(&task, 1, client, 4);
    assert_false(admits(&task, 0, 1));
}

TEST(a_drained_bucket_makes_room_without_an_eviction)
{
    struct task task = task_with("bucket_table_size = 128K\n[limit a]\nrate = 1r/s\n");

    for (int64_t client = 0; client < 20000; client++) {
        assert_int_equal(count_admitted(&task, 0, client, 2), 1);
        task.now.ns += NS_PER_S;
    }
    assert_int_equal(evictions(&task), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(eight_processes_admit_exactly_the_allowance),
        cmocka_unit_test(a_key_that_several_insert_at_once_gets_one_bucket),
        cmocka_unit_test(a_process_killed_or_frozen_in_mid_update_blocks_nobody),
        cmocka_unit_test(a_flood_of_new_keys_frees_no_offender_and_locks_no_newcomer_out),
        cmocka_unit_test(the_emptiest_gives_way_whatever_its_rule),
        cmocka_unit_test(filling_a_public_bucket_with_many_keys_frees_no_offender),
        cmocka_unit_test(a_drained_bucket_makes_room_without_an_eviction),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
