/* rfc3339.h: times as the API writes them, to and from milliseconds since 1970 in UTC. */
#pragma once

#include "base/slice.h"
#include "base/status.h"

/* Digits past the millisecond are dropped. ST_INVALID shows the form wanted. */
MUST_CHECK enum status rfc3339_parse(struct slice text, struct error *error, int64_t *unix_ms);

struct rfc3339 {
    char text[32];
};

/* In UTC, with milliseconds only if there are any: 2040-07-11T09:20:41Z. */
struct rfc3339 rfc3339_format(int64_t unix_ms);
