/* replay.c: runs each fuzz target on its kept inputs, and on every start of each. */
#include <stdio.h>
#include <stdlib.h>

#include "../unit/unit.h"
#include "fuzz.h"

/* Without a NUL after it, so that a sanitizer sees a read past the end. */
static struct slice exact_copy(struct slice s, struct arena *scratch)
{
    return (struct slice){ memcpy(arena_take(scratch, s.len), s.ptr, s.len), s.len };
}

static void replay(const struct fuzz_target *target, struct slice line)
{
    const struct slice input = text_decoded(&arena, slice_until(line, "\n"));

    for (size_t bytes = 0; bytes <= input.len; bytes++) {
        struct arena scratch = { 0 };
        target->run(exact_copy(slice_head(input, bytes), &scratch), &scratch);
        arena_free(&scratch);
    }
}

TEST(kept_inputs_break_nothing)
{
    const struct fuzz_target *target = *state;
    const char *sources = getenv("srcdir") ? getenv("srcdir") : ".."; /* make check sets it. */
    FILE *file =
        fopen(text_format(&arena, "%s/tests/fuzz/inputs/%s.txt", sources, target->name).ptr, "re");
    char *line = NULL;
    size_t capacity = 0, count = 0;

    assert_non_null(file);
    for (; getline(&line, &capacity, file) > 0; count++)
        replay(target, slice_of(line));
    free(line);
    fclose(file);
    assert_true(count > 0);
}

int main(void)
{
    struct fuzz_target targets[] = { FUZZ_TARGETS(AS_FUZZ_TARGET) };
    struct CMUnitTest tests[COUNT_OF(targets)];

    for (size_t i = 0; i < COUNT_OF(targets); i++)
        tests[i] = (struct CMUnitTest){ .name = targets[i].name,
                                        .test_func = kept_inputs_break_nothing,
                                        .initial_state = &targets[i] };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
