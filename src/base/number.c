#include "base/number.h"

#include <inttypes.h>

enum status number_read(const char *field, struct slice text, int64_t min, int64_t max,
                        struct error *error, int64_t *value)
{
    int64_t number = *value;

    if (text.len > 0 && (!slice_to_int(text, &number) || number < min || number > max))
        return error_in(error, field, ST_INVALID, "must be a number from %" PRId64 " to %" PRId64,
                        min, max);
    *value = number;
    return ST_OK;
}
