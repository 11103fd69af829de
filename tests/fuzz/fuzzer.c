/* fuzzer.c: libFuzzer's entry point, for the target that FUZZ_TARGET names. */
#include <stdlib.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    static const struct fuzz_target targets[] = { FUZZ_TARGETS(AS_FUZZ_TARGET){ 0 } };
    const struct fuzz_target *target = targets;
    const struct slice name = slice_of(getenv("FUZZ_TARGET"));
    struct arena arena = { 0 };

    while (target->name && !slice_is(name, target->name))
        target++;
    INSIST(target->name != NULL);
    target->run((struct slice){ (const char *)bytes, count }, &arena);
    arena_free(&arena);
    return 0;
}
