/* links.h: the table of links. To write it, go through links/change.h. */
#pragma once

#include "store/counter.h"
#include "store/match.h"

/* The rows that a statement selected, in the task's arena. */
struct links {
    struct link *items;
    size_t count;
};

/* Makes link own its text, in arena. */
void link_move_to(struct arena *arena, struct link *link);

bool link_key_equal(struct link_key a, struct link_key b);

/* What searches know of a target's host: its last 255 bytes, which is all of any name in DNS. */
struct slice link_host_tail(struct slice host);

/* For other files of store/: selects whole links. The table is l; condition follows WHERE, and
 * may end in ORDER BY and LIMIT. */
MUST_CHECK enum status store_links_where(struct task *task, struct slice condition,
                                         struct links *out);

/* Tombstones are found too. ST_NOT_FOUND otherwise. */
MUST_CHECK enum status store_link_get(struct task *task, struct link_key key, struct link *out);

/* The links that exist among these, in no particular order. */
MUST_CHECK enum status store_links_by_key(struct task *task, const struct link_key *keys,
                                          size_t count, struct links *out);
MUST_CHECK enum status store_links_by_id(struct task *task, const int64_t *ids, size_t count,
                                         struct links *out);
MUST_CHECK enum status store_links_by_request(struct task *task, const int64_t *request_keys,
                                              size_t count, struct links *out);

/* The newest active link without a password that has like's target, owner, domain, limits and, if
 * it has one, code; or none. Only the newest 250 or so links to that target are looked at. */
MUST_CHECK enum status store_link_find_like(struct task *task, const struct link *like,
                                            struct links *out);

/* Up to limit links with an id above after_id, in order, tombstones too. */
MUST_CHECK enum status store_links_after(struct task *task, int64_t after_id, size_t limit,
                                         struct links *out);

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

/* Uses up one of max_visits. ST_NOT_FOUND: none is left. */
MUST_CHECK enum status store_link_use_visit(struct task *task, int64_t id);

/* Counts visits that were let through elsewhere, even past max_visits, or gives some back. */
MUST_CHECK enum status store_link_add_used(struct task *task, int64_t id, int64_t visits);

/* A link's key and the number of its last change: what shared memory follows. */
struct link_stamp {
    int64_t id, change;
    struct link_key key;
    bool edited;
};

enum stamp_order { STAMPS_BY_ID, STAMPS_BY_CHANGE };

/* Selects up to limit stamps above after. store_next_stamp then yields them. */
MUST_CHECK enum status store_stamps(struct task *task, enum stamp_order order, int64_t after,
                                    size_t limit);
bool store_next_stamp(struct task *task, struct link_stamp *out);

/* Whether there are more than count, tombstones included. Reads no more than that. */
MUST_CHECK enum status store_links_exceed(struct task *task, int64_t count, bool *out);
