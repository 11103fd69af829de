/* panic.h: ends a process that can no longer trust itself. */
#pragma once

/* A broken invariant ends the process, in every build. No input may trip one. */
#define INSIST(condition) ((condition) ? (void)0 : panic(__FILE__, __LINE__, #condition))
_Noreturn void panic(const char *file, int line, const char *what);
