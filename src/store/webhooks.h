/* webhooks.h: the table of webhooks. To write it, go through webhooks/. */
#pragma once

#include "store/db/db.h"

enum { WEBHOOKS_MAX = 50, WEBHOOK_ID_MAX_BYTES = 16, WEBHOOK_URL_MAX_BYTES = 2000 };
enum { WEBHOOK_LABEL_MAX_BYTES = 255, WEBHOOK_EVENTS_MAX_BYTES = 1000 };
enum { WEBHOOK_SECRET_MAX_BYTES = 100 };

/* The part of a webhook that the sender writes. */
struct webhook_progress {
    int64_t position;   /* Every event up to this id has had its first attempt. */
    int64_t behind_ms;  /* The time of the oldest event that waits for it, or 0. */
    int64_t failures;   /* Attempts that have failed since the last success, */
    struct slice error; /* and why the last did. */
};

struct webhook {
    struct slice id, url, label, format, secret;
    struct slice events; /* A type on each line. Empty for all. */
    bool disabled;
    int64_t created_ms;
    struct webhook_progress progress;
    int64_t retry_ms; /* When its next delivery is due, or 0. Only read. */
};

struct webhooks {
    struct webhook *items;
    size_t count;
};

/* The oldest first. */
MUST_CHECK enum status store_webhooks_read(struct task *task, struct webhooks *out);

/* NULL if there is none. */
struct webhook *webhooks_find(struct webhooks webhooks, struct slice id);

/* Within a change. A webhook that is stored already keeps its progress. */
MUST_CHECK enum status store_webhook_put(struct task *task, const struct webhook *webhook);

/* Leaves its deliveries: see store_deliveries_delete. */
MUST_CHECK enum status store_webhook_delete(struct task *task, struct slice id);

/* Stores its progress, and that it is disabled if it is. ST_STALE: it has been deleted, or its
 * position is no longer from. */
MUST_CHECK enum status store_webhook_advance(struct task *task, const struct webhook *webhook,
                                             int64_t from);
