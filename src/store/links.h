/* links.h: the table of links. To write it, go through links/change.h. */
#pragma once

#include "store/counter.h"
#include "store/link_state.h"

/* The rows that a statement selected, in the task's arena. */
struct links {
    struct link *items;
    size_t count;
};

enum { ALL_FIELDS = 0 };

/* A further code leads straight to its link, but that may be renamed between two reads. */
enum { FURTHER_HOPS_MAX = 4 };

static inline bool link_is_further_code(const struct link *row)
{
    return row->main_code.len > 0;
}

/* The code of the link that a row leads to; empty for a tombstone. */
static inline struct slice link_code_in_force(const struct link *row)
{
    return row->deleted ? row->main_code : row->key.code;
}

/* Makes link own its text, in arena. */
void link_move_to(struct arena *arena, struct link *link);

bool link_key_equal(struct link_key a, struct link_key b);

/* The column by which store/spellings.h finds it. */
int64_t link_fold_hash(struct link_key key, struct arena *arena);

/* NULL if none has it. */
const struct link *links_find_key(struct links links, struct link_key key);

/* NULL if none has that id. links_sort_by_id must come first. */
void links_sort_by_id(struct links links);
const struct link *links_find_id(struct links links, int64_t id);

/* For other files of store/: selects links, with the fields that have those traits. The table is
 * l, and rest is what follows it. With ALL_FIELDS, link_visits and link_checks are joined before
 * that. */
MUST_CHECK enum status store_links_select(struct task *task, unsigned traits, struct slice rest,
                                          struct links *out);

/* Tombstones are found too. ST_NOT_FOUND otherwise. */
MUST_CHECK enum status store_link_get(struct task *task, struct link_key key, struct link *out);

/* The same, but a further code gives its link. */
MUST_CHECK enum status store_link_follow(struct task *task, struct link_key key, struct link *out);

/* The links that exist among these, in no particular order. Here and below, traits chooses the
 * fields that are read, and with ALL_FIELDS links are whole. */
MUST_CHECK enum status store_links_by_key(struct task *task, const struct link_key *keys,
                                          size_t count, struct links *out);
MUST_CHECK enum status store_links_by_id(struct task *task, unsigned traits, const int64_t *ids,
                                         size_t count, struct links *out);
MUST_CHECK enum status store_links_by_request(struct task *task, const int64_t *request_keys,
                                              size_t count, struct links *out);

/* Those of these ids that exist, whole and in the same order. */
MUST_CHECK enum status store_links_in_order(struct task *task, const int64_t *ids, size_t count,
                                            struct links *out);

/* The newest link that has like's target, owner, domain, limits, routing and any code; and that
 * is not deleted, disabled, exhausted or behind a password. Or none. Only the newest 250 or so
 * links to that target are looked at. */
MUST_CHECK enum status store_link_find_like(struct task *task, const struct link *like,
                                            struct links *out);

/* The key of one row that leads to a link, in any domain, and whose code is segment or starts with
 * it and a slash. Or none. segment has only letters. */
MUST_CHECK enum status store_link_find_below(struct task *task, struct slice segment,
                                             struct links *out);

/* Up to limit links with an id above after_id, in order, tombstones too. */
MUST_CHECK enum status store_links_after(struct task *task, unsigned traits, int64_t after_id,
                                         size_t limit, struct links *out);

/* Whole links that are not deleted, in the order of their age. Unless owner is empty, only its own.
 */
MUST_CHECK enum status store_links_by_age(struct task *task, struct slice owner, bool oldest_first,
                                          int64_t skip, int64_t limit, struct links *out);

/* The fields of a link that are FOR_REDIRECT, and the counter as it stood at that moment. out->id
 * is 0 if there is no such link. */
MUST_CHECK enum status store_link_resolve(struct task *task, struct link_key key,
                                          struct counter *counter, struct link *out);

/* ST_CONFLICT: a key or a request key is taken. */
MUST_CHECK enum status store_links_insert(struct task *task, struct link *const *links,
                                          size_t count);

/* Overwrites the row old_id. Visitors use up visits meanwhile, so if the row has max_visits
 * and keeps its id, used_visits is left alone. */
MUST_CHECK enum status store_link_replace(struct task *task, int64_t old_id,
                                          const struct link *link);

/* Takes its code from the row that has key, if any. The same transaction must give it another. */
MUST_CHECK enum status store_link_vacate(struct task *task, struct link_key key);

/* Uses up one of max_visits. ST_NOT_FOUND: none is left. */
MUST_CHECK enum status store_link_use_visit(struct task *task, int64_t id);

/* Counts visits that were let through elsewhere, even past max_visits, or gives some back. */
MUST_CHECK enum status store_link_add_used(struct task *task, int64_t id, int64_t visits);

/* Whether there are more than count, tombstones included. Reads no more than that. */
MUST_CHECK enum status store_links_exceed(struct task *task, int64_t count, bool *out);
