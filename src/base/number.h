/* number.h: reads an optional parameter as a whole number within bounds. */
#pragma once

#include "base/slice.h"
#include "base/status.h"

/* Leaves *value, the default, alone if text is empty. A failure blames field. */
MUST_CHECK enum status number_read(const char *field, struct slice text, int64_t min, int64_t max,
                                   struct error *error, int64_t *value);
