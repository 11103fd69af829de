/* match.h: which links a search wants, and the SQL condition that says so. */
#pragma once

#include "base/task.h"
#include "store/link_fields.h"

/* A link is in the first of these that applies. match_condition says the same in SQL. */
enum link_state {
    LINK_DELETED,
    LINK_DISABLED,
    LINK_EXPIRED,
    LINK_SCHEDULED,
    LINK_EXHAUSTED,
    LINK_ACTIVE,
    LINK_STATES,
};

enum link_state link_state(const struct link *link, int64_t unix_ms);
const char *link_state_name(enum link_state state);

/* Met if code_start starts the code, or if there are term_starts and each starts a term. */
struct match_word {
    struct slice code_start;
    struct slices term_starts;
};

/* Every part that is set must be met. */
struct match {
    struct match_word *words;
    size_t word_count;
    struct slices terms;
    struct slice owner;
    struct slice host; /* Without a final dot. */
    bool has_domain;
    struct slice domain;
    bool has_state; /* If not, any but LINK_DELETED will do. */
    enum link_state state;
    bool blind_to_protected; /* The target of a link with a password meets nothing. */
};

/* A condition on the table l, at the task's time. */
struct slice match_condition(const struct task *task, const struct match *match);
