#include "webhooks/sender.h"

#include <sys/param.h>

#include "store/events.h"
#include "webhooks/receiver.h"

#define ROUND_NS (250 * NS_PER_MS)
#define LAST_ROUND_NS NS_PER_S
#define IDLE_PAUSE_NS (500 * NS_PER_MS)

/* Lest a database that cannot store outcomes have the same messages sent in every round. */
#define FAILURE_PAUSE_NS (2 * NS_PER_S)

static void drop_all(struct sender *sender)
{
    outbound_pool_free(sender->pool);
    for (size_t i = 0; i < sender->receivers.count; i++)
        receiver_free(sender->receivers.items[i]);
    arena_free(&sender->arena);
    *sender = (struct sender){ .lease = sender->lease };
}

static bool any_is_enabled(struct webhooks webhooks)
{
    for (size_t i = 0; i < webhooks.count; i++)
        if (!webhooks.items[i].disabled)
            return true;
    return false;
}

/* Gives each webhook that is enabled a receiver. */
static void attach_receivers(struct task *task, struct sender *sender, struct webhooks webhooks)
{
    struct receivers *receivers = &sender->receivers;
    bool *is_attached = arena_new(task->arena, bool, webhooks.count);
    size_t kept = 0;

    for (size_t i = 0; i < receivers->count; i++) {
        const struct webhook *webhook = receiver_attach(receivers->items[i], webhooks);

        if (webhook)
            is_attached[webhook - webhooks.items] = true;
        if (receiver_has_ended(receivers->items[i]))
            receiver_free(receivers->items[i]);
        else
            receivers->items[kept++] = receivers->items[i];
    }
    receivers->count = kept;
    for (size_t i = 0; i < webhooks.count; i++) {
        if (is_attached[i] || webhooks.items[i].disabled)
            continue;

        struct receiver *receiver = receiver_new(&webhooks.items[i]);
        receiver_attach(receiver, webhooks);
        /* NOLINTNEXTLINE(bugprone-sizeof-expression): the list does hold pointers. */
        *arena_append(&sender->arena, receivers) = receiver;
    }
}

/* The counter is read first, so that no event is judged by a webhook as it was before the event.
 * ST_NOT_FOUND: there is nothing for this instance to do. */
static enum status begin_round(struct task *task, struct sender *sender, struct slice instance_name)
{
    struct counter counter;
    struct webhooks webhooks;

    sender->lease.duty = "webhooks";
    sender->lease.holder = instance_name;
    TRY(store_counter_read(task, &counter));
    TRY(store_webhooks_read(task, &webhooks));
    if (!any_is_enabled(webhooks) || !lease_hold(task, &sender->lease))
        return ST_NOT_FOUND;

    sender->pool = sender->pool ?: outbound_pool_new();
    attach_receivers(task, sender, webhooks);
    for (size_t i = 0; i < sender->receivers.count; i++)
        TRY(receiver_load(task, sender->receivers.items[i], event_last_id(&counter)));
    return lease_hold(task, &sender->lease) ? ST_OK : ST_NOT_FOUND;
}

/* False if no request has ended by that time, and at once if none is in flight. */
static bool take_result(struct task *task, struct sender *sender, int64_t until_ns)
{
    struct outbound_result result;
    const bool has_ended =
        outbound_next(sender->pool, until_ns - task->now.ns, task->arena, &result);

    task->now = clock_now();
    if (has_ended)
        receiver_conclude(task, &result);
    return has_ended;
}

static void send_until(struct task *task, struct sender *sender, int64_t end_ns)
{
    while (task->now.ns < end_ns) {
        int64_t next_ns = end_ns;

        for (size_t i = 0; i < sender->receivers.count; i++) {
            const int64_t wanted_ns = receiver_send(task, sender->receivers.items[i], sender->pool);
            next_ns = MIN(next_ns, wanted_ns);
        }
        if (take_result(task, sender, next_ns) || task->now.ns >= next_ns)
            continue;
        if (next_ns == end_ns)
            return;
        clock_sleep(next_ns - task->now.ns);
        task->now = clock_now();
    }
}

static enum status save_receivers(struct task *task, void *context)
{
    const struct receivers *receivers = context;

    for (size_t i = 0; i < receivers->count; i++)
        if (receiver_has_news(receivers->items[i]))
            TRY(receiver_save(task, receivers->items[i]));
    return ST_OK;
}

static enum status end_round(struct task *task, struct sender *sender)
{
    for (size_t i = 0; i < sender->receivers.count; i++)
        if (receiver_has_news(sender->receivers.items[i]))
            return db_transact(task, save_receivers, &sender->receivers);
    return ST_OK;
}

int64_t sender_round(struct task *task, struct sender *sender, struct slice instance_name)
{
    if (begin_round(task, sender, instance_name) != ST_OK) {
        drop_all(sender);
        return IDLE_PAUSE_NS;
    }
    task->now = clock_now();

    const int64_t end_ns = task->now.ns + ROUND_NS;
    send_until(task, sender, end_ns);
    if (end_round(task, sender) == ST_OK)
        return end_ns - clock_ns();
    drop_all(sender);
    return FAILURE_PAUSE_NS;
}

void sender_finish(struct task *task, struct sender *sender, struct slice instance_name)
{
    sender->lease.holder = instance_name;
    if (sender->pool && begin_round(task, sender, instance_name) == ST_OK) {
        for (const int64_t end_ns = task->now.ns + LAST_ROUND_NS;
             take_result(task, sender, end_ns);)
            continue;
        (void)!end_round(task, sender); /* If this fails, they are sent again. */
    }
    drop_all(sender);
    lease_release(task, &sender->lease);
}
