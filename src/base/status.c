#include "base/status.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unictype.h>
#include <unistr.h>

/* Messages quote input, and are cut to size, so any byte may turn up in one. */
static void make_printable(char *message)
{
    for (size_t left = strlen(message); left > 0;) {
        ucs4_t character;
        int bytes = u8_mbtoucr(&character, (const uint8_t *)message, left);
        if (bytes < 0 || uc_is_cntrl(character)) {
            *message = '?';
            bytes = 1;
        }
        message += bytes;
        left -= (size_t)bytes;
    }
}

void error_describe(struct error *error, const char *format, ...)
{
    struct error fresh = { 0 };
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(fresh.detail, sizeof fresh.detail, format, arguments);
    va_end(arguments);
    make_printable(fresh.detail);
    *error = fresh;
}

void error_name_field(struct error *error, const char *field)
{
    error_describe(error, "%.80s: %s", field, error->detail);
    snprintf(error->field, sizeof error->field, "%s", field);
    make_printable(error->field);
}

const char *error_cause(const struct error *error)
{
    return error->field[0] != '\0' ? error->detail + strlen(error->field) + strlen(": ")
                                   : error->detail;
}
