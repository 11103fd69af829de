#include "resolve/bloom.h"
#include "../shared_memory.h"

enum { KEYS = 100000 };

static struct bloom *bloom_for(int64_t expected_keys)
{
    return bloom_attach(shared_memory(bloom_bytes(expected_keys)), bloom_bytes(expected_keys));
}

static void add_range(struct bloom *bloom, uint64_t first, uint64_t count)
{
    for (uint64_t i = first; i < first + count; i++)
        bloom_add(bloom, key_of(i));
}

static size_t passing(const struct bloom *bloom, uint64_t first, uint64_t count)
{
    size_t passed = 0;

    for (uint64_t i = first; i < first + count; i++)
        passed += bloom_may_hold(bloom, key_of(i));
    return passed;
}

TEST(at_capacity_every_key_passes_and_few_others)
{
    struct bloom *bloom = bloom_for(KEYS);

    assert_int_equal(passing(bloom, 0, KEYS), 0);
    add_range(bloom, 0, KEYS);
    assert_int_equal(passing(bloom, 0, KEYS), KEYS);
    assert_in_range(passing(bloom, KEYS, KEYS), 0, KEYS / 100 - 1);
}

TEST(far_past_capacity_no_key_is_lost)
{
    struct bloom *bloom = bloom_for(1000);

    add_range(bloom, 0, 20000);
    assert_int_equal(passing(bloom, 0, 20000), 20000);
}

TEST(processes_that_add_at_once_lose_no_key)
{
    enum { WRITERS = 4 };
    void *memory = shared_memory(bloom_bytes(KEYS));
    pid_t writers[WRITERS];

    for (size_t i = 0; i < WRITERS; i++) {
        if ((writers[i] = fork_child()) == 0) {
            add_range(bloom_attach(memory, bloom_bytes(KEYS)), i * KEYS / WRITERS, KEYS / WRITERS);
            _exit(0);
        }
    }
    for (size_t i = 0; i < WRITERS; i++)
        assert_int_equal(wait_for(writers[i]), 0);
    assert_int_equal(passing(bloom_attach(memory, bloom_bytes(KEYS)), 0, KEYS), KEYS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_capacity_every_key_passes_and_few_others),
        cmocka_unit_test(far_past_capacity_no_key_is_lost),
        cmocka_unit_test(processes_that_add_at_once_lose_no_key),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
