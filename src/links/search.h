/* search.h: listing links, newest first. */
#pragma once

#include "base/form.h"
#include "links/input.h"

enum { SEARCH_PAGE_DEFAULT = 50, SEARCH_PAGE_MAX = 1000 };

/* A search's filters are the fields of a form that have these names, as the caller wrote them:
 *
 *     q              each word must start the code, or a word of the title or target
 *     tag            if there are several, a link must have them all
 *     owner, domain  exactly that one
 *     host           of the target, subdomains included
 *     state          active, scheduled, expired, exhausted, disabled or deleted
 *
 * Of any other filter that comes twice, the last counts. */
#define SEARCH_TAG "tag"
#define SEARCH_NAMES "q", SEARCH_TAG, "owner", "domain", "host", "state"

bool search_is_filter(struct slice name);

struct search_page {
    struct links links;
    struct slice next; /* The cursor of the following page; empty after the last. */
};

/* cursor and limit are as the caller wrote them, and may be empty. */
MUST_CHECK enum status search_links(struct task *task, const struct caller *caller,
                                    struct form filters, struct slice cursor, struct slice limit,
                                    struct search_page *out);

/* Adds {"items", "next"} to object. */
void search_write_page(const struct task *task, const struct caller *caller,
                       const struct search_page *page, json_object *object);
