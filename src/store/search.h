/* search.h: finding the newest links that match, without reading the rest.
 *
 * The match alone decides what is found. Index hints decide only how fast: the rarest is followed
 * through the index, one volume after another, unless matches are so common that reading the newest
 * links is quicker. */
#pragma once

#include "store/links.h"

/* Where a link stands in a list: by time of creation, then by id. */
struct list_position {
    int64_t created_ms, id;
};

#define POSITION_TOP ((struct list_position){ INT64_MAX, INT64_MAX })

struct list_positions {
    struct list_position *items;
    size_t count;
};

/* Something true of every match: it has a term from low up to but excluding high, or its code
 * starts with code_start, if that is set. An exact hint has low alone. */
struct index_hint {
    struct slice low, high;
    bool is_exact; /* The term is low itself. A volume holds its rows in order of age. */
    bool is_start; /* The terms are those that start with low, and a link may have several. */
    struct slice code_start;
};

enum { HINTS_MAX = 16 };

struct query {
    struct match match;
    struct index_hint hints[HINTS_MAX];
    size_t hint_count;
};

/* The first matches, up to limit, that stand below after. Newest first. */
MUST_CHECK enum status store_search(struct task *task, const struct query *query,
                                    struct list_position after, size_t limit,
                                    struct list_positions *out);

/* The links at those positions that still match, newest first. */
MUST_CHECK enum status store_search_fetch(struct task *task, const struct query *query,
                                          struct list_positions positions, struct links *out);
