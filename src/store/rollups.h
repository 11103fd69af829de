/* rollups.h: counts of visits by link, day, kind and value, and lists of them in memory. */
#pragma once

#include "base/slice.h"
#include "base/status.h"

/* What a rollup counts. Bots appear only in their own two kinds. */
enum rollup_kind {
    ROLLUP_VISITS, /* These two have no value. */
    ROLLUP_BOTS,
    ROLLUP_HOUR, /* "00" to "23". */
    ROLLUP_BOT_HOUR,
    ROLLUP_REFERRER, /* From here on, an empty value means none or unknown. */
    ROLLUP_BROWSER,
    ROLLUP_SYSTEM,
    ROLLUP_DEVICE,
    ROLLUP_COUNTRY,
    ROLLUP_KINDS,
};

/* Stable names, as they are stored. */
const char *rollup_kind_name(enum rollup_kind kind);
MUST_CHECK bool rollup_kind_parse(struct slice name, enum rollup_kind *out);

/* A link's day keeps its most frequent referrers, and sums up the rest as ROLLUP_OTHER. */
enum { ROLLUP_REFERRERS_MAX = 50, ROLLUP_VALUE_MAX_BYTES = 255 };
#define ROLLUP_COUNT_MAX INT64_C(1000000000000)
#define ROLLUP_OTHER SLICE("(other)")

enum { ROLLUP_LAST_DAY = 2932896 }; /* 9999-12-31 */

struct rollup {
    int64_t link_id;
    int64_t day; /* Since 1970, in UTC. */
    enum rollup_kind kind;
    struct slice value;
    int64_t count;
};

struct rollups {
    struct rollup *items;
    size_t count;
};

/* Whether its day and count are in range, and its value is one that its kind can have. */
bool rollup_is_valid(const struct rollup *rollup);

/* Sorts by link, day, kind and value, and sums up those that agree in all four. */
void rollups_merge(struct rollups *rollups);

/* Takes those of the first link and day from rest, which is merged and not empty. */
struct rollups rollups_take_day(struct rollups *rest);

/* Takes those of that kind from the start of rest. */
struct rollups rollups_take_kind(struct rollups *rest, enum rollup_kind kind);

/* The same for a kind without values: its count, or 0. */
int64_t rollups_take_count(struct rollups *rest, enum rollup_kind kind);

/* Sorts the values of one kind by count, and sums up all but the first as a final ROLLUP_OTHER. */
void rollups_keep_largest(struct rollups *rollups, size_t most);
