/* deliveries.h: what has been sent to each webhook, and what is to be sent again.
 *
 * An event gets its row with the outcome of its first attempt; until then it waits in the feed. A
 * row holds no body, which is made from the feed for each attempt. */
#pragma once

#include "store/db/db.h"
#include "store/event_type.h"

/* Of each webhook, beside those that are still to be sent again. */
enum { DELIVERIES_KEPT = 1000 };

struct delivery {
    int64_t id;       /* 0 until it is stored. */
    int64_t event_id; /* 0 for a test. */
    enum event_type type;
    struct slice short_url; /* Of the event's link, if it has one. Not rewritten. */
    int64_t created_ms;
    int64_t due_ms; /* Of the next attempt; 0 if there is to be none. */
    int64_t attempts;

    /* Of the last attempt. */
    int64_t attempted_ms, took_ms;
    int64_t status;     /* 0 without a reply. */
    struct slice error; /* Empty if it was delivered. */
};

struct deliveries {
    struct delivery *items;
    size_t count;
};

/* Adds those without an id, and replaces the others. */
MUST_CHECK enum status store_deliveries_put(struct task *task, struct slice webhook_id,
                                            struct deliveries deliveries);

/* Adds one that is yet to be attempted, and gives it its id. */
MUST_CHECK enum status store_delivery_add(struct task *task, struct slice webhook_id,
                                          struct delivery *delivery);

/* A test, which is yet to be attempted, counts as a first retry. */
enum retry_kind { RETRY_FIRST, RETRY_LATER };

/* The first so many whose time has come, the longest overdue first. */
MUST_CHECK enum status store_deliveries_due(struct task *task, struct slice webhook_id,
                                            enum retry_kind kind, size_t limit,
                                            struct deliveries *out);

/* The newest so many with ids up to last_id. */
MUST_CHECK enum status store_deliveries_list(struct task *task, struct slice webhook_id,
                                             int64_t last_id, size_t limit, struct deliveries *out);

MUST_CHECK enum status store_deliveries_count_due(struct task *task, struct slice webhook_id,
                                                  int64_t *out);

MUST_CHECK enum status store_delivery_schedule(struct task *task, int64_t id, int64_t due_ms);

/* The highest id of those that were delivered, or 0. */
MUST_CHECK enum status store_deliveries_last_delivered(struct task *task, struct slice webhook_id,
                                                       int64_t *out);

/* Makes those above that id which wait for a retry due now, up to some thousands of them. */
MUST_CHECK enum status store_deliveries_hasten(struct task *task, struct slice webhook_id,
                                               int64_t after_id);

/* Deletes some of those that have ended, beyond the newest DELIVERIES_KEPT. */
MUST_CHECK enum status store_deliveries_trim(struct task *task, struct slice webhook_id);

/* Deletes all, in several statements. Not for a transaction. */
MUST_CHECK enum status store_deliveries_delete(struct task *task, struct slice webhook_id);
