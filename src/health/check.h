/* check.h: one visit to a link's targets, a request at a time. It follows redirects itself, so that
 * each keeps to its host's rate, and it reads the link again before each request. */
#pragma once

#include "health/verdict.h"
#include "store/checks.h"

enum { CHECK_REDIRECTS_MAX = 10 };

enum check_state {
    CHECK_READY, /* Only check_rate may keep it from its next request. */
    CHECK_WAITING_FOR_HOST,
    CHECK_ASKING,
    CHECK_ENDED,
};

struct check {
    struct check_row row;
    enum check_state state;
    int64_t host; /* Of the next request, or the one in flight. */

    /* Once it has ended. */
    struct target_result result; /* Of the first target that fails, if any does. */
    struct slice target;         /* That one. */
    struct slice title;

    /* The rest is private. */
    struct arena arena;
    struct slice url, further_targets;
    int redirects;
    bool has_begun, wants_title;
};

struct check *check_new(const struct check_row *row);
void check_free(struct check *check);

/* Starts its next request, with the check as its tag, if that may go now. Returns how long until it
 * should be called again, or INT64_MAX if it is asking or has ended. */
int64_t check_advance(struct task *task, struct check *check, struct outbound_pool *pool);

/* Takes the result of that request. */
void check_take_result(struct task *task, struct check *check, const struct outbound_result *result,
                       struct outage *outage);

/* Whether fetch_titles is on, and the link has had no title since it was made. */
MUST_CHECK enum status check_wants_title(struct task *task, const struct link *link, bool *out);
