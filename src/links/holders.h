/* holders.h: whether a new code is free, judged by the stored rows that hold it or one like it. */
#pragma once

#include "links/caller.h"

/* Both are lists for arena_append. */
struct link_keys {
    struct link_key *items;
    size_t count;
};

struct holders {
    struct holder {
        const struct link *row;
        struct slice spelled; /* Its code, in the spelling of its domain. */
    } * items;
    size_t count;
};

/* Adds those of link's codes that before, which may be NULL, has not. */
void link_keys_add_new(struct link_keys *keys, const struct link *before, const struct link *link,
                       struct arena *arena);

/* Whether another code could count as the same. */
bool link_key_may_have_twins(const struct task *task, struct link_key key);

MUST_CHECK enum status holders_read(struct task *task, struct link_keys keys, struct holders *out);

/* Has a link that is about to be stored hold its codes too. */
void holders_add(struct task *task, struct holders *holders, const struct link *link);

/* The row that has exactly that key; NULL if there is none. */
const struct link *holders_find(struct holders holders, struct link_key key);

/* A code in force that counts as the same or, with or_above, that forwards the rest of this one.
 * NULL if there is none. */
const struct link *holders_find_alike(struct task *task, struct holders holders,
                                      struct link_key key, bool or_above);

/* ST_CONFLICT, which blames the field, unless the caller may give link the codes that before has
 * not. before is NULL for a new link. */
MUST_CHECK enum status holders_judge(struct task *task, struct holders holders,
                                     const struct caller *caller, const struct link *before,
                                     const struct link *link);
