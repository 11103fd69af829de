/* summaries.h: the table of summaries, which spares reports the tables of links and totals.
 *
 * Totals are changed in both places at once. Changes to links reach a summary later, through the
 * change feed; until then it is stale, and whoever needs it derives it afresh. */
#pragma once

#include "store/feed.h"
#include "store/visits/summary.h"

#define SUMMARIES_FEED "summaries"

struct summaries {
    struct summary *items;
    size_t count;
};

struct summary_numbers {
    int64_t *items;
    size_t count;
};

/* In order, those that do not know of a change in that range yet. A summary holds nothing that the
 * link checker changes, so its changes count only for the edit that they follow. */
MUST_CHECK enum status store_summaries_stale(struct task *task, struct change_range range,
                                             struct summary_numbers *out);

/* From the links and their totals. */
MUST_CHECK enum status store_summary_derive(struct task *task, int64_t number, struct summary *out);

/* In order, those that have links and each of these labels, without their labels and entries. */
MUST_CHECK enum status store_summaries_list(struct task *task, struct slices labels,
                                            struct summaries *out);

/* In order, those of these that have links. */
MUST_CHECK enum status store_summaries_read(struct task *task, struct summary_numbers numbers,
                                            struct summaries *out);

/* The lowest number from that one on which has a summary or a link. ST_NOT_FOUND if none has. */
MUST_CHECK enum status store_summaries_next(struct task *task, int64_t from, int64_t *out);

enum status store_summary_damaged(struct task *task);

/* The rest run in a transaction. */

/* Derives and stores these, which are in order. last_change was read before the call. */
MUST_CHECK enum status store_summaries_build(struct task *task, struct summary_numbers numbers,
                                             int64_t last_change);

struct summary_edit {
    int64_t link_id;
    enum { SUMMARY_ADD, SUMMARY_CLEAR, SUMMARY_REMOVE } action;
    struct visit_counts counts; /* To add. */
};

/* Comes before the same change to the totals. edits are in the order of their links. */
MUST_CHECK enum status store_summaries_edit(struct task *task, const struct summary_edit *edits,
                                            size_t count);
