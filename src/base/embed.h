/* embed.h: compiles a file of the source tree into the program. Paths start below src/.
 * The object that embeds a file must depend on it in Makefile.am. */
#pragma once

#include "base/slice.h"

/* At file scope. */
#define EMBED(name, path)                                                                       \
    __asm__(".pushsection .rodata\n" #name "_start:\n.incbin \"" path "\"\n" #name              \
            "_end:\n.byte 0\n.popsection");                                                     \
    extern const char name##_start[] __attribute__((visibility("hidden"))),                     \
        name##_end[] __attribute__((visibility("hidden")));                                     \
    static struct slice name(void)                                                              \
    {                                                                                           \
        return (struct slice){ name##_start, (uintptr_t)name##_end - (uintptr_t)name##_start }; \
    }
