/* terms.h: the search index: a row for each line of a link's terms (links/terms.h).
 *
 * Rows are grouped in volumes by link id. Each volume also records the ages of its oldest and its
 * newest link, so that a search for the newest matches can leave most volumes unread. */
#pragma once

#include "store/links.h"

MUST_CHECK enum status store_terms_add(struct task *task, struct link *const *links, size_t count);

/* link is as it is stored. */
MUST_CHECK enum status store_terms_remove(struct task *task, const struct link *link);

struct volume {
    int64_t number;
    int64_t oldest_ms, newest_ms; /* No link in it was created outside these. */
};

struct volumes {
    struct volume *items;
    size_t count;
};

enum { VOLUME_LINKS = 65536 };

/* Those that hold each of the terms, in descending order of newest_ms, then of number. */
MUST_CHECK enum status store_terms_volumes(struct task *task, struct slices terms,
                                           struct volumes *out);

/* The lowest term of a volume that lies between low and high; empty if there is none. One seek,
 * however many links have the terms. */
MUST_CHECK enum status store_terms_next(struct task *task, int64_t volume, struct slice low,
                                        struct slice high, struct slice *out);
