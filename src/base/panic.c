#include "base/panic.h"

#include <stdlib.h>

#include "base/log.h"

void panic(const char *file, int line, const char *what)
{
    log_fatal("panic", log_str("file", file), log_int("line", line), log_str("failed", what));
    abort();
}
