/* filters.h: turns a search as a caller wrote it into one that can be run. */
#pragma once

#include "base/form.h"
#include "links/caller.h"
#include "search/query.h"

/* A search's filters are the fields of a form that have these names, as the caller wrote them:
 *
 *     q              each word must start a code, or a word of the title, tags, notes or target;
 *                    a short URL stands for exactly its link
 *     tag            if there are several, a link must have them all
 *     owner, team    exactly that one
 *     domain         likewise
 *     host           of the target, subdomains included
 *     state          active, scheduled, expired, exhausted, disabled or deleted
 *     health         ok, broken or unknown
 *
 * Of any other filter that comes twice, the last counts. */
#define SEARCH_TAG "tag"
#define SEARCH_NAMES "q", SEARCH_TAG, "owner", "team", "domain", "host", "state", "health"

bool search_is_filter(struct slice name);

/* A q that is one address may be as long as a target. */
enum { QUERY_VALUE_MAX_BYTES = 500 };

/* *out matches only what the caller may know of. ST_INVALID names the filter at fault.
 * ST_FORBIDDEN: an author without a team asked for another owner's links. A short URL is
 * looked up. */
MUST_CHECK enum status filters_read(struct task *task, const struct caller *caller,
                                    struct form filters, struct query *out);

/* The links that have all the tags and, unless they are empty, that owner and team. */
struct link_scope {
    struct slice owner, team;
    struct slices tags;
};

/* Reads those filters alone. */
MUST_CHECK enum status filters_read_scope(struct task *task, const struct caller *caller,
                                          struct form filters, struct link_scope *out);

/* ST_INVALID, blaming name, if value cannot be that of a filter. */
MUST_CHECK enum status filters_check_value(const char *name, struct slice value,
                                           struct error *error);
