/* search.h: listing links, newest first. */
#pragma once

#include "links/fields.h"

enum { SEARCH_PAGE_DEFAULT = 50, SEARCH_PAGE_MAX = 1000 };

/* As the caller wrote them; each may be empty, and has no ptr if it was left out. */
struct search {
    struct slice q; /* Each word must start the code, or a word of the title or target. */
    struct slice tag, owner, domain;
    struct slice host;  /* Of the target, subdomains included. */
    struct slice state; /* active, scheduled, expired, exhausted, disabled or deleted. */
};

/* The names of the fields of struct search, in order; NULL ends them. */
#define SEARCH_NAMES "q", "tag", "owner", "domain", "host", "state"
extern const char *const search_names[];
struct slice *search_field(struct search *search, size_t index);

struct search_page {
    struct links links;
    struct slice next; /* The cursor of the following page; empty after the last. */
};

/* cursor and limit are as the caller wrote them, and may be empty. */
MUST_CHECK enum status search_links(struct task *task, const struct caller *caller,
                                    const struct search *search, struct slice cursor,
                                    struct slice limit, struct search_page *out);

/* Adds {"items", "next"} to object. */
void search_write_page(const struct task *task, const struct caller *caller,
                       const struct search_page *page, json_object *object);
