/* visit.h: all that is kept of one visit, and the rollups that it adds to. */
#pragma once

#include "base/clock.h"
#include "store/rollups.h"
#include "visits/classify.h"

enum { HOURS_PER_DAY = 24, REFERRER_MAX_BYTES = 119 };

struct referrer {
    uint8_t len;
    char host[REFERRER_MAX_BYTES];
};

struct country {
    char code[2]; /* ISO 3166, in capitals; zeros if unknown. */
};

struct visit {
    int64_t link_id;
    int64_t hour; /* Since 1970. */
    struct agent agent;
    struct country country;
    struct referrer referrer;
};

/* The host of a Referer header, in lower case and without "www.". Empty unless the header is an
 * absolute URL; ROLLUP_OTHER if its host is an IP address, malformed or too long. */
struct referrer visit_referrer(struct slice header);

/* Unknown unless text is two letters that can name a country. */
struct country visit_country(struct slice text);

enum { VISIT_ROLLUPS_MAX = 7 };

/* Writes the rollups of count such visits, and returns their number. They borrow from visit. */
size_t visit_rollups(const struct visit *visit, int64_t count,
                     struct rollup out[static VISIT_ROLLUPS_MAX]);
