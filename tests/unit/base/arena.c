#include <stdalign.h>

#include "../unit.h"

TEST(allocations_are_aligned_and_apart)
{
    struct slice taken[200];
    uint64_t seed = 1;

    for (size_t i = 0; i < COUNT_OF(taken); i++) {
        size_t bytes = next_random(&seed) % (i % 10 == 0 ? 5000 : 50);
        taken[i] = (struct slice){ memset(arena_take(&arena, bytes), (int)i, bytes), bytes };
        assert_int_equal((uintptr_t)taken[i].ptr % alignof(max_align_t), 0);
    }
    for (size_t i = 0; i < COUNT_OF(taken); i++)
        assert_int_equal(slice_count(taken[i], (char)i), taken[i].len);
}

TEST(reused_memory_is_zeroed_and_terminated)
{
    arena_reset(&arena);
    memset(arena_take(&arena, 100), 'x', 100);
    arena_reset(&arena);

    assert_string_equal(arena_copy(&arena, slice_head(SLICE("abc"), 2)).ptr, "ab");
    assert_memory_equal(arena_new(&arena, int64_t, 4), (int64_t[4]){ 0 }, sizeof(int64_t[4]));
}

static void add_a(void *text)
{
    text_char(text, 'a');
}

static void add_b(void *text)
{
    text_char(text, 'b');
}

TEST(adopted_objects_are_released_once_and_newest_first)
{
    struct arena owner = { 0 };
    struct text released = text_in(&arena);

    arena_adopt(&owner, &released, add_a);
    arena_adopt(&owner, &released, add_b);
    assert_int_equal(released.len, 0);
    arena_reset(&owner);
    arena_free(&owner);
    assert_slice(text_slice(&released), "ba");
}

TEST(a_child_is_reset_alone_and_freed_with_its_parent)
{
    struct arena parent = { 0 }, *child = arena_child(&parent);
    struct text released = text_in(&arena);

    arena_adopt(&parent, &released, add_a);
    arena_adopt(child, &released, add_b);
    arena_reset(child);
    assert_slice(text_slice(&released), "b");
    arena_adopt(child, &released, add_b);
    arena_free(&parent);
    assert_slice(text_slice(&released), "bab");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(allocations_are_aligned_and_apart),
        cmocka_unit_test(reused_memory_is_zeroed_and_terminated),
        cmocka_unit_test(adopted_objects_are_released_once_and_newest_first),
        cmocka_unit_test(a_child_is_reset_alone_and_freed_with_its_parent),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
