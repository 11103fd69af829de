/* status.h: how failures travel. A fallible function returns a status, and says why in a
 * struct error, in words meant for the person who caused it. */
#pragma once

#include <errno.h>
#include <stddef.h>
#include <stdio.h>
#include <string.h>

#define MUST_CHECK __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum status {
    ST_OK,
    ST_INVALID,      /* The input is wrong. */
    ST_UNAUTHORIZED, /* No credentials, or wrong ones. */
    ST_FORBIDDEN,    /* Known caller, not allowed. */
    ST_NOT_FOUND,
    ST_WRONG_METHOD,
    ST_CONFLICT,
    ST_STALE, /* It has changed since the caller read it. */
    ST_GONE,  /* It was there, and is no longer kept. */
    ST_TOO_LARGE,
    ST_LIMITED,     /* A bucket is full. */
    ST_UNAVAILABLE, /* A back end or the system failed; the same call may work later. */
};

/* Returns from the calling function unless the call succeeded. */
#define TRY(call)                          \
    do {                                   \
        const enum status tried_ = (call); \
        if (tried_ != ST_OK)               \
            return tried_;                 \
    } while (0)

struct error {
    char field[64];   /* The input at fault, or empty. */
    char detail[400]; /* Valid UTF-8 without control characters, whatever was formatted in. */
};

/* For the two below, which are inline so that compilers can see that a failure is returned. */
void error_describe(struct error *error, const char *format, ...) PRINTF_LIKE(2);
void error_name_field(struct error *error, const char *field);

static inline enum status status_passed(enum status status)
{
    return status;
}

/* Describes a failure, printf-style, and returns its status. Arguments may point into *error. */
#define error_set(error, status, ...) (error_describe(error, __VA_ARGS__), status_passed(status))

/* The same for text that is known to fit and be printable, on paths where formatting would show. */
static inline enum status error_plain(struct error *error, enum status status, const char *detail)
{
    error->field[0] = '\0';
    memcpy(error->detail, detail, strlen(detail) + 1);
    return status;
}

/* Passes status on. If it is a failure, blames field: the detail becomes "field: detail". */
static inline enum status error_blame(struct error *error, const char *field, enum status status)
{
    if (status != ST_OK)
        error_name_field(error, field);
    return status;
}

/* The detail without the name of the field that was blamed. */
const char *error_cause(const struct error *error);

/* Both at once: describes a failure of field. */
#define error_in(error, field, status, ...) \
    error_blame(error, field, error_set(error, status, __VA_ARGS__))

#define error_bad_cursor(error) \
    error_in(error, "cursor", ST_INVALID, "must be the \"next\" of an earlier page")

/* For a failure of a file from tmpfile, whose cause is in errno. */
#define error_temporary_file(error)                                                     \
    error_set(error, ST_UNAVAILABLE, "cannot use a temporary file in %s: %s", P_tmpdir, \
              strerror(errno))
