#include "webhooks/receiver.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/log.h"
#include "base/metrics.h"
#include "config/settings.h"
#include "webhooks/attempt.h"
#include "webhooks/backoff.h"

/* In flight at once. First retries have slots of their own, so that no backlog makes them late. */
enum { FIRST_RETRIES = 12, LATER_RETRIES = 4, RETRIES_AT_ONCE = FIRST_RETRIES + LATER_RETRIES };

enum { QUEUE_MAX = 250, TRIM_INTERVAL = 250, HTTP_GONE = 410 };

/* After so many failures in a row, a receiver is taken to be down. */
enum { FAILURES_WHEN_DOWN = 5 };

/* The pace for one that is down, and for chats, which ask for it. */
#define SLOW_GAP_NS NS_PER_S

/* So that an edit of the webhook, or an erasure, soon holds for what has been read ahead. */
#define QUEUE_LIFETIME_NS (3 * NS_PER_S)

/* The longest that a Retry-After holds up a receiver's other messages. */
#define PAUSE_MAX_MS MINUTE_MS

struct slot {
    struct receiver *receiver;
    enum { SLOT_FREE, SLOT_READY, SLOT_SENDING } state;
    struct message message;
};

struct receiver {
    char id[WEBHOOK_ID_MAX_BYTES + 1]; /* Empty once it is retired. */
    int64_t position;
    int64_t next_send_ns;
    int64_t next_probe_ns;                       /* While it is down, for all but first retries. */
    struct slot fresh, retries[RETRIES_AT_ONCE]; /* Those for first retries come first. */
    size_t untrimmed;

    /* New events that have been read ahead. */
    struct arena queue_arena;
    struct messages queue;
    int64_t queue_expiry_ns;

    struct round {
        struct webhook *webhook;
        struct webhook_progress stored;
        struct deliveries concluded;
        bool is_retrying; /* More retries are due than there are slots. */
        bool has_recovered;
    } round;
};

struct receiver *receiver_new(const struct webhook *webhook)
{
    struct receiver *receiver = heap_zeroed(sizeof *receiver);

    snprintf(receiver->id, sizeof receiver->id, "%.*s", SLICE_ARG(webhook->id));
    receiver->position = webhook->progress.position;
    receiver->untrimmed = TRIM_INTERVAL;
    receiver->fresh.receiver = receiver;
    for (size_t i = 0; i < RETRIES_AT_ONCE; i++)
        receiver->retries[i].receiver = receiver;
    return receiver;
}

void receiver_free(struct receiver *receiver)
{
    arena_free(&receiver->queue_arena);
    free(receiver);
}

struct webhook *receiver_attach(struct receiver *receiver, struct webhooks webhooks)
{
    struct webhook *webhook = webhooks_find(webhooks, slice_of(receiver->id));

    receiver->round = (struct round){ 0 };
    if (webhook && !webhook->disabled && webhook->progress.position == receiver->position)
        receiver->round = (struct round){ .webhook = webhook, .stored = webhook->progress };
    else
        receiver->id[0] = '\0';

    /* Their messages were in the last round's arena. */
    for (struct slot *slot = receiver->retries; slot < receiver->retries + RETRIES_AT_ONCE; slot++)
        if (slot->state == SLOT_READY)
            slot->state = SLOT_FREE;
    return receiver->round.webhook;
}

static struct slot *find_slot(struct slot *slots, size_t count, unsigned state)
{
    for (struct slot *slot = slots; slot < slots + count; slot++)
        if (slot->state == state)
            return slot;
    return NULL;
}

bool receiver_has_ended(const struct receiver *receiver)
{
    bool is_sending = receiver->fresh.state == SLOT_SENDING;

    for (size_t i = 0; i < RETRIES_AT_ONCE; i++)
        is_sending |= receiver->retries[i].state == SLOT_SENDING;
    return receiver->id[0] == '\0' && !is_sending;
}

static bool is_in_flight(const struct receiver *receiver, int64_t delivery_id)
{
    for (size_t i = 0; i < RETRIES_AT_ONCE; i++)
        if (receiver->retries[i].state == SLOT_SENDING &&
            receiver->retries[i].message.delivery.id == delivery_id)
            return true;
    return false;
}

static void conclude(const struct task *task, struct receiver *receiver, struct delivery delivery)
{
    /* That of a retry was in an earlier round's arena, and is stored already. */
    delivery.short_url = delivery.id == 0 ? arena_copy(task->arena, delivery.short_url) : SLICE("");
    *arena_append(task->arena, &receiver->round.concluded) = delivery;
    if (delivery.error.len > 0 && delivery.due_ms == 0 && delivery.type != EVENT_TEST)
        log_error("webhook_gave_up", log_str("webhook", receiver->id),
                  log_int("delivery", delivery.id), log_text("cause", delivery.error));
}

static enum status load_retry(struct task *task, struct slot *slot, struct delivery delivery)
{
    const enum status status =
        message_of_delivery(task, slot->receiver->round.webhook, &delivery, &slot->message);

    if (status == ST_OK)
        slot->state = SLOT_READY;
    if (status != ST_GONE)
        return status;
    delivery.due_ms = 0;
    delivery.error = SLICE("its event is too old, and no longer kept");
    conclude(task, slot->receiver, delivery);
    return ST_OK;
}

static enum status load_retries(struct task *task, struct receiver *receiver, enum retry_kind kind)
{
    const struct webhook *webhook = receiver->round.webhook;
    struct slot *slots = receiver->retries + (kind == RETRY_FIRST ? 0 : FIRST_RETRIES);
    const size_t count = kind == RETRY_FIRST ? FIRST_RETRIES : LATER_RETRIES;
    struct deliveries due;

    if (webhook->retry_ms == 0 || webhook->retry_ms > task->now.unix_ms)
        return ST_OK;
    TRY(store_deliveries_due(task, webhook->id, kind, count + 1, &due));
    receiver->round.is_retrying |= due.count > count;
    for (size_t i = 0; i < due.count; i++) {
        struct slot *slot = find_slot(slots, count, SLOT_FREE);

        if (slot && !is_in_flight(receiver, due.items[i].id))
            TRY(load_retry(task, slot, due.items[i]));
    }
    return ST_OK;
}

static bool is_down(const struct webhook *webhook)
{
    return webhook->progress.failures >= FAILURES_WHEN_DOWN;
}

static int64_t gap_ns(const struct task *task, const struct webhook *webhook)
{
    return slice_is(webhook->format, "text") ? SLOW_GAP_NS
                                             : NS_PER_S / task->settings->webhook_rate;
}

/* Moves the position up to the next event that is wanted. None may be in flight. */
static void catch_up(struct receiver *receiver)
{
    struct webhook_progress *progress = &receiver->round.webhook->progress;
    const struct messages *queue = &receiver->queue;

    progress->position = receiver->position =
        queue->count > 0 ? queue->items->delivery.event_id - 1 : queue->until;
    progress->behind_ms = queue->count > 0 ? queue->items->happened_ms : 0;
}

static enum status load_queue(struct task *task, struct receiver *receiver, int64_t until)
{
    const struct webhook *webhook = receiver->round.webhook;
    const int64_t pace_ns = is_down(webhook) ? SLOW_GAP_NS : gap_ns(task, webhook);
    const int64_t limit = MIN(2 * NS_PER_S / pace_ns, QUEUE_MAX);
    struct task reading = *task;
    struct messages queue = { .until = receiver->position };

    arena_reset(&receiver->queue_arena);
    receiver->queue = queue;
    reading.arena = &receiver->queue_arena;
    if (until > receiver->position) {
        const enum status status = messages_read(&reading, webhook, until, (size_t)limit, &queue);

        if (status == ST_GONE)
            log_error("webhook_events_lost", log_str("webhook", receiver->id));
        else
            TRY(status);
    }
    receiver->queue = queue;
    receiver->queue_expiry_ns = task->now.ns + QUEUE_LIFETIME_NS;
    catch_up(receiver);
    return ST_OK;
}

static bool has_queue(const struct task *task, const struct receiver *receiver)
{
    return receiver->queue.count > 0 && task->now.ns < receiver->queue_expiry_ns;
}

enum status receiver_load(struct task *task, struct receiver *receiver, int64_t until)
{
    if (!receiver->round.webhook)
        return ST_OK;
    TRY(load_retries(task, receiver, RETRY_FIRST));
    TRY(load_retries(task, receiver, RETRY_LATER));
    if (receiver->fresh.state == SLOT_SENDING || has_queue(task, receiver))
        return ST_OK;
    return load_queue(task, receiver, until);
}

static struct slot *next_slot(const struct task *task, struct receiver *receiver)
{
    struct slot *retry = find_slot(receiver->retries, RETRIES_AT_ONCE, SLOT_READY);

    if (!receiver->round.webhook || receiver->round.webhook->disabled)
        return NULL;
    if (retry || receiver->round.is_retrying)
        return retry;
    return receiver->fresh.state == SLOT_FREE && has_queue(task, receiver) ? &receiver->fresh
                                                                           : NULL;
}

static bool is_probe(const struct receiver *receiver, const struct slot *slot)
{
    return slot == &receiver->fresh || slot >= receiver->retries + FIRST_RETRIES;
}

static int64_t send_time_ns(const struct receiver *receiver, const struct slot *slot)
{
    if (!slot)
        return INT64_MAX;
    if (is_down(receiver->round.webhook) && is_probe(receiver, slot))
        return MAX(receiver->next_send_ns, receiver->next_probe_ns);
    return receiver->next_send_ns;
}

/* Receivers share these times, so that the thread wakes once for all of them. */
static int64_t next_beat_ns(int64_t now_ns, int64_t beat_ns)
{
    return clock_floor(now_ns + beat_ns / 2, beat_ns) + beat_ns;
}

int64_t receiver_send(const struct task *task, struct receiver *receiver,
                      struct outbound_pool *pool)
{
    struct slot *slot = next_slot(task, receiver);

    if (slot && task->now.ns >= send_time_ns(receiver, slot)) {
        if (slot == &receiver->fresh) {
            slot->message = *receiver->queue.items++;
            receiver->queue.count--;
        }
        attempt_start(task, pool, receiver->round.webhook, &slot->message, slot);
        slot->state = SLOT_SENDING;
        receiver->next_send_ns = next_beat_ns(task->now.ns, gap_ns(task, receiver->round.webhook));
        if (is_probe(receiver, slot))
            receiver->next_probe_ns = task->now.ns + SLOW_GAP_NS;
        slot = next_slot(task, receiver);
    }
    return send_time_ns(receiver, slot);
}

static void note_success(const struct task *task, struct receiver *receiver)
{
    struct webhook_progress *progress = &receiver->round.webhook->progress;

    metrics_count(task, METRIC_WEBHOOK_DELIVERIES);
    if (is_down(receiver->round.webhook)) {
        receiver->round.has_recovered = true;
        log_info("webhook_recovered", log_str("webhook", receiver->id));
    }
    progress->failures = 0;
    progress->error = SLICE("");
}

static void note_failure(const struct task *task, struct receiver *receiver,
                         const struct delivery *delivery, int64_t asked_ms)
{
    struct webhook *webhook = receiver->round.webhook;

    metrics_count(task, METRIC_WEBHOOK_FAILURES);
    webhook->progress.error = delivery->error;
    if (++webhook->progress.failures == FAILURES_WHEN_DOWN)
        log_warning("webhook_failing", log_str("webhook", receiver->id),
                    log_text("cause", delivery->error));
    if (delivery->status == HTTP_GONE) {
        webhook->disabled = true;
        log_warning("webhook_disabled", log_str("webhook", receiver->id));
    }
    receiver->next_send_ns =
        MAX(receiver->next_send_ns, task->now.ns + MIN(asked_ms, PAUSE_MAX_MS) * NS_PER_MS);
}

void receiver_conclude(const struct task *task, const struct outbound_result *result)
{
    struct slot *slot = result->tag;
    struct receiver *receiver = slot->receiver;
    struct delivery *delivery = &slot->message.delivery;

    slot->state = SLOT_FREE;
    if (!receiver->round.webhook)
        return;
    attempt_conclude(task, result, delivery);
    if (delivery->error.len == 0)
        note_success(task, receiver);
    else
        note_failure(task, receiver, delivery, backoff_asked_ms(result->reply.retry_after));
    conclude(task, receiver, *delivery);
    if (slot == &receiver->fresh)
        catch_up(receiver);
}

bool receiver_has_news(const struct receiver *receiver)
{
    const struct round *round = &receiver->round;

    return round->webhook && (round->concluded.count > 0 ||
                              round->webhook->progress.position != round->stored.position ||
                              round->webhook->progress.behind_ms != round->stored.behind_ms);
}

/* Only what has failed since the last success before it. Events that a working receiver refuses
 * would otherwise all be sent again after each one that it accepts. */
static enum status hasten_outage(struct task *task, const struct webhook *webhook)
{
    int64_t last_id;

    TRY(store_deliveries_last_delivered(task, webhook->id, &last_id));
    return store_deliveries_hasten(task, webhook->id, last_id);
}

enum status receiver_save(struct task *task, struct receiver *receiver)
{
    const struct round *round = &receiver->round;
    const enum status status = store_webhook_advance(task, round->webhook, round->stored.position);

    if (status != ST_OK)
        return status == ST_STALE ? ST_OK : status; /* The next round retires it. */
    if (round->has_recovered)
        TRY(hasten_outage(task, round->webhook));
    TRY(store_deliveries_put(task, round->webhook->id, round->concluded));
    receiver->untrimmed += round->concluded.count;
    if (round->concluded.count == 0 || receiver->untrimmed < TRIM_INTERVAL)
        return ST_OK;
    receiver->untrimmed = 0;
    return store_deliveries_trim(task, round->webhook->id);
}
