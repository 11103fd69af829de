/* message.h: the bodies that a webhook is sent, made from the feed. */
#pragma once

#include "store/deliveries.h"
#include "store/webhooks.h"

struct message {
    struct delivery delivery;
    struct slice id, body; /* The id is the same in every attempt. */
    int64_t happened_ms;
};

struct messages {
    struct message *items;
    size_t count;
    int64_t until; /* They are all that the webhook wants up to this event. */
};

/* The first so many after the webhook's position, up to the event until, in the task's arena.
 * ST_GONE: the feed now begins after out->until. */
MUST_CHECK enum status messages_read(struct task *task, const struct webhook *webhook,
                                     int64_t until, size_t limit, struct messages *out);

/* For another attempt. ST_GONE: the feed no longer has its event. */
MUST_CHECK enum status message_of_delivery(struct task *task, const struct webhook *webhook,
                                           const struct delivery *delivery, struct message *out);

struct slice message_id(struct slice webhook_id, const struct delivery *delivery, int64_t epoch,
                        struct arena *arena);
