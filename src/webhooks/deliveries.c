#include "webhooks/deliveries.h"

#include <inttypes.h>

#include "base/number.h"
#include "webhooks/message.h"
#include "webhooks/webhooks.h"

enum { PAGE_DEFAULT = 50, PAGE_MAX = 1000 };

/* A time that is before every retry's, for what a person waits for. */
enum { DUE_FIRST_MS = 1 };

struct source {
    struct webhook webhook;
    struct counter counter;
};

static enum status open_source(struct task *task, const struct caller *caller,
                               struct slice webhook_id, struct source *out)
{
    TRY(webhooks_read_one(task, caller, webhook_id, &out->webhook));
    return store_counter_read(task, &out->counter);
}

static const char *state_of(const struct delivery *delivery)
{
    if (delivery->due_ms == DUE_FIRST_MS)
        return "pending";
    if (delivery->due_ms != 0)
        return "retrying";
    return delivery->error.len > 0 ? "failed" : "delivered";
}

static void write_delivery(const struct task *task, const struct source *source,
                           const struct delivery *delivery, json_object *object)
{
    json_add_text(object, "id", text_format(task->arena, "%" PRId64, delivery->id));
    json_add_text(object, "eventId",
                  message_id(source->webhook.id, delivery, source->counter.epoch, task->arena));
    json_add_str(object, "type", event_type_name(delivery->type));
    json_add_optional_text(object, "shortUrl", delivery->short_url);
    json_add_str(object, "state", state_of(delivery));
    json_add_int(object, "attempts", delivery->attempts);
    json_add_time(object, "createdAt", delivery->created_ms);
    json_add_time(object, "attemptedAt", delivery->attempted_ms);
    json_add_time(object, "retryAt", delivery->due_ms == DUE_FIRST_MS ? 0 : delivery->due_ms);
    if (delivery->status != 0)
        json_add_int(object, "status", delivery->status);
    else
        json_add_null(object, "status");
    json_add_int(object, "tookMs", delivery->took_ms);
    json_add_optional_text(object, "error", delivery->error);
}

enum status deliveries_list(struct task *task, const struct caller *caller, struct slice webhook_id,
                            struct form form, json_object *page)
{
    const struct slice cursor = form_value(form, "cursor");
    json_object *items = json_add_array(page, "items");
    int64_t limit = PAGE_DEFAULT, last_id = INT64_MAX;
    struct source source;
    struct deliveries found;

    TRY(number_read("limit", form_value(form, "limit"), 1, PAGE_MAX, task->error, &limit));
    if (cursor.len > 0 && !slice_to_int(cursor, &last_id))
        return error_bad_cursor(task->error);
    TRY(open_source(task, caller, webhook_id, &source));
    TRY(store_deliveries_list(task, webhook_id, last_id, (size_t)limit + 1, &found));
    for (size_t i = 0; i < found.count && i < (size_t)limit; i++)
        write_delivery(task, &source, &found.items[i], json_add_object(items, NULL));
    json_add_optional_text(page, "next",
                           found.count > (size_t)limit
                               ? text_format(task->arena, "%" PRId64, found.items[limit].id)
                               : SLICE(""));
    return ST_OK;
}

static enum status find(struct task *task, struct slice webhook_id, struct slice id,
                        struct delivery *out)
{
    struct deliveries found = { 0 };
    int64_t number;

    if (slice_to_int(id, &number))
        TRY(store_deliveries_list(task, webhook_id, number, 1, &found));
    if (found.count == 0 || found.items->id != number)
        return error_set(task->error, ST_NOT_FOUND, "this webhook has no delivery '%.*s'",
                         SLICE_BRIEF(id));
    *out = *found.items;
    return ST_OK;
}

enum status deliveries_get(struct task *task, const struct caller *caller, struct slice webhook_id,
                           struct slice id, json_object *result)
{
    struct source source;
    struct delivery delivery;

    TRY(open_source(task, caller, webhook_id, &source));
    TRY(find(task, webhook_id, id, &delivery));
    write_delivery(task, &source, &delivery, result);
    return ST_OK;
}

static enum status expect_enabled(struct task *task, const struct webhook *webhook)
{
    return webhook->disabled
               ? error_set(task->error, ST_CONFLICT, "the webhook is disabled: enable it first")
               : ST_OK;
}

enum status deliveries_test(struct task *task, const struct caller *caller, struct slice webhook_id,
                            json_object *result)
{
    struct delivery test = { .type = EVENT_TEST,
                             .created_ms = task->now.unix_ms,
                             .due_ms = DUE_FIRST_MS };
    struct source source;

    TRY(open_source(task, caller, webhook_id, &source));
    TRY(expect_enabled(task, &source.webhook));
    TRY(store_delivery_add(task, webhook_id, &test));
    write_delivery(task, &source, &test, result);
    return ST_OK;
}

enum status deliveries_resend(struct task *task, const struct caller *caller,
                              struct slice webhook_id, struct slice id, json_object *result)
{
    struct source source;
    struct delivery delivery;

    TRY(open_source(task, caller, webhook_id, &source));
    TRY(find(task, webhook_id, id, &delivery));
    TRY(expect_enabled(task, &source.webhook));
    if (delivery.type != EVENT_TEST && delivery.event_id <= source.counter.events_after)
        return error_set(task->error, ST_GONE, "its event is too old, and no longer kept");
    delivery.due_ms = DUE_FIRST_MS;
    TRY(store_delivery_schedule(task, delivery.id, delivery.due_ms));
    write_delivery(task, &source, &delivery, result);
    return ST_OK;
}
