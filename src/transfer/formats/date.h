/* date.h: dates and times as people, databases and spreadsheets spell them. */
#pragma once

#include "base/slice.h"
#include "base/status.h"

enum date_order { DATE_ORDER_UNKNOWN, DATE_DAY_FIRST, DATE_MONTH_FIRST };

/* "dmy", "mdy", or nothing. */
MUST_CHECK enum status date_order_parse(struct slice text, struct error *error,
                                        enum date_order *out);

/* A time without an offset is in UTC, and a date without a time is its midnight. MySQL's date of
 * zeros gives 0. ST_INVALID also if day and month could be either and order does not say. */
MUST_CHECK enum status date_parse(struct slice text, enum date_order order, struct error *error,
                                  int64_t *unix_ms);
