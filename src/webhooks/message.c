#include "webhooks/message.h"

#include <inttypes.h>

#include "events/event_json.h"
#include "events/reader.h"
#include "links/input.h"
#include "links/short_url.h"
#include "webhooks/chat_text.h"

static const struct caller admin = { .role = ROLE_ADMIN };

struct slice message_id(struct slice webhook_id, const struct delivery *delivery, int64_t epoch,
                        struct arena *arena)
{
    if (delivery->type != EVENT_TEST)
        return event_id_write(delivery->event_id, epoch, arena);
    return text_format(arena, "test_%.*s_%" PRId64, SLICE_ARG(webhook_id), delivery->id);
}

static enum status write_as_text(struct task *task, enum event_type type, json_object *event,
                                 struct slice *out)
{
    enum { DATA_ITEMS_MAX = 3 * RULES_JSON_ITEMS }; /* A link, and the rules that it had. */
    json_object *body = json_root_object(task->arena), *data;

    TRY(json_parse(json_get_text(event, "data"), DATA_ITEMS_MAX, task->arena, task->error, &data));
    json_add_text(body, "text", chat_text_of(type, data, task->arena));
    *out = json_write(body);
    return ST_OK;
}

static enum status write_body(struct task *task, const struct webhook *webhook,
                              const struct event *event, struct slice id, struct slice *out)
{
    json_object *items = json_root_array(task->arena);

    TRY(event_json_add(task, &admin, event, id, items));

    json_object *item = json_object_array_get_idx(items, 0);
    if (slice_is(webhook->format, "text"))
        return write_as_text(task, event->type, item, out);
    *out = json_write(item);
    return ST_OK;
}

static enum status make_message(struct task *task, const struct webhook *webhook,
                                const struct event *event, int64_t epoch, struct message *message)
{
    struct task step = task_with_scratch(task);

    message->id = message_id(webhook->id, &message->delivery, epoch, task->arena);
    message->happened_ms = event->at_ms;
    TRY(write_body(&step, webhook, event, message->id, &message->body));
    message->body = arena_copy(task->arena, message->body);
    arena_free(step.arena);
    return ST_OK;
}

static enum status read_messages(struct task *task, const struct webhook *webhook,
                                 const struct event_query *query, struct messages *out)
{
    struct task reading = task_with_scratch(task);
    struct event_page page = { 0 };
    const enum status status = reader_read(&reading, query, &page);

    *out = (struct messages){ .until = page.next };
    TRY(status);
    out->items = arena_new(task->arena, struct message, page.events.count);
    for (const struct event *event = page.events.items; out->count < page.events.count; event++) {
        struct message *message = &out->items[out->count++];

        message->delivery = (struct delivery){ .event_id = event->id, .type = event->type };
        if (event->link_id != 0)
            message->delivery.short_url = short_url_of(task, event->key);
        TRY(make_message(task, webhook, event, page.epoch, message));
    }
    arena_free(reading.arena);
    return ST_OK;
}

/* A later release may have stored names that this one does not know. */
static unsigned types_of(const struct webhook *webhook)
{
    unsigned types = webhook->events.len == 0 ? ALL_EVENTS : 0;

    for (struct slice rest = webhook->events, name; slice_next_line(&rest, &name);)
        types |= event_type_find(name);
    return types;
}

enum status messages_read(struct task *task, const struct webhook *webhook, int64_t until,
                          size_t limit, struct messages *out)
{
    const struct event_query query = { .caller = &admin,
                                       .after = webhook->progress.position,
                                       .until = until,
                                       .types = types_of(webhook),
                                       .limit = limit,
                                       .skips_large_imports = true };

    return read_messages(task, webhook, &query, out);
}

enum status message_of_delivery(struct task *task, const struct webhook *webhook,
                                const struct delivery *delivery, struct message *out)
{
    const struct event test = { .type = EVENT_TEST,
                                .at_ms = delivery->created_ms,
                                .data = SLICE("{}") };
    const struct event_query query = { &admin, delivery->event_id - 1, delivery->event_id,
                                       ALL_EVENTS, .limit = 1 };
    struct messages found;

    *out = (struct message){ .delivery = *delivery };
    if (delivery->type == EVENT_TEST)
        return make_message(task, webhook, &test, 0, out);
    TRY(read_messages(task, webhook, &query, &found));
    if (found.count == 0)
        return ST_GONE;
    *out = found.items[0];
    out->delivery = *delivery;
    return ST_OK;
}
