/* search.h: finding the newest links that match, without reading the rest.
 *
 * The match alone decides what is found. Clues decide only how fast: the rarest is followed
 * through the index, one volume after another, unless matches are so common that reading the
 * newest links is quicker. */
#pragma once

#include "store/links.h"

/* Where a link stands in a list: by time of creation, then by id. */
struct place {
    int64_t created_ms, id;
};

#define PLACE_TOP ((struct place){ INT64_MAX, INT64_MAX })

struct places {
    struct place *items;
    size_t count;
};

/* Something true of every match: it has a term from low up to but excluding high, or its code
 * starts with code_start, if that is set. An exact clue has low alone. */
struct clue {
    struct slice low, high;
    bool is_exact; /* The term is low itself. A volume holds its rows in order of age. */
    bool is_start; /* The terms are those that start with low, and a link may have several. */
    struct slice code_start;
};

enum { CLUES_MAX = 16 };

struct query {
    struct match match;
    struct clue clues[CLUES_MAX];
    size_t clue_count;
};

/* The first matches, up to limit, that stand below after. Newest first. */
MUST_CHECK enum status store_search(struct task *task, const struct query *query,
                                    struct place after, size_t limit, struct places *out);

/* The links at those places that still match, newest first. */
MUST_CHECK enum status store_search_fetch(struct task *task, const struct query *query,
                                          struct places places, struct links *out);
