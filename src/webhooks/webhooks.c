#include "webhooks/webhooks.h"

#include "auth/audit.h"
#include "events/event_json.h"
#include "links/code.h"
#include "webhooks/attempt.h"
#include "webhooks/signature.h"

enum { ID_LENGTH = 10 };

struct webhook_change {
    const struct caller *by;
    json_object *members;
    struct webhook webhook;
};

static void write_events(const struct webhook *webhook, json_object *object)
{
    json_object *events = json_add_array(object, "events");

    for (struct slice rest = webhook->events, name; slice_next_line(&rest, &name);)
        json_add_text(events, NULL, name);
}

static enum status write_webhook(struct task *task, const struct webhook *webhook,
                                 json_object *object)
{
    int64_t retrying = 0;

    if (webhook->retry_ms != 0)
        TRY(store_deliveries_count_due(task, webhook->id, &retrying));
    json_add_text(object, "id", webhook->id);
    json_add_text(object, "url", webhook->url);
    json_add_optional_text(object, "label", webhook->label);
    write_events(webhook, object);
    json_add_text(object, "format", webhook->format);
    json_add_bool(object, "disabled", webhook->disabled);
    json_add_time(object, "createdAt", webhook->created_ms);
    json_add_int(object, "failures", webhook->progress.failures);
    json_add_optional_text(object, "error", webhook->progress.error);
    json_add_int(object, "retrying", retrying);
    json_add_time(object, "waitingSince", webhook->progress.behind_ms);
    return ST_OK;
}

/* The rest of the URL is often a secret. */
static enum status record(struct task *task, const struct webhook_change *asked, const char *action)
{
    json_object *details = json_root_object(task->arena);

    json_add_text(details, "host", url_host_of(asked->webhook.url));
    write_events(&asked->webhook, details);
    json_add_bool(details, "disabled", asked->webhook.disabled);
    return audit_record(task, asked->by->name, action, asked->webhook.id, details);
}

static enum status check_url(struct task *task, struct slice text)
{
    struct url url;

    TRY(url_parse_http(text, task->arena, task->error, &url));
    if (url.text.len > WEBHOOK_URL_MAX_BYTES)
        return error_set(task->error, ST_INVALID, "may have up to %d bytes", WEBHOOK_URL_MAX_BYTES);
    return ST_OK;
}

enum status webhooks_check(struct task *task, const struct webhook *webhook)
{
    struct error *error = task->error;

    if (webhook->id.len == 0 || !slice_is_alnum(webhook->id, ""))
        return error_in(error, "id", ST_INVALID, "must be letters and digits");
    if (webhook->url.len == 0)
        return error_in(error, "url", ST_INVALID, "is needed: the address that is sent the events");
    TRY(error_blame(error, "url", check_url(task, webhook->url)));
    TRY(error_blame(error, "events", event_types_read(webhook->events, error, &(unsigned){ 0 })));
    if (!slice_is(webhook->format, "json") && !slice_is(webhook->format, "text"))
        return error_in(error, "format", ST_INVALID, "must be json or text");
    if (webhook->label.len > WEBHOOK_LABEL_MAX_BYTES || !slice_is_printable(webhook->label))
        return error_in(error, "label", ST_INVALID, "must be text of up to %d bytes",
                        WEBHOOK_LABEL_MAX_BYTES);
    if (!signature_is_secret(webhook->secret))
        return error_in(error, "secret", ST_INVALID, "must be whsec_ and 24 to 64 bytes in Base64");
    return ST_OK;
}

static enum status read_events(struct task *task, json_object *list, struct slice *out)
{
    unsigned types = 0;
    size_t count = 0;

    if (list)
        TRY(json_as_array(list, task->error, &count));
    for (size_t i = 0; i < count; i++) {
        struct slice name;
        unsigned named;

        TRY(json_as_text(json_object_array_get_idx(list, i), task->error, &name));
        TRY(event_types_read(name, task->error, &named));
        if (named == 0)
            return error_set(task->error, ST_INVALID, "a type must not be empty");
        types |= named;
    }
    *out = SLICE("");
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        if (types & EVENT_BIT(type))
            *out = text_with_line(task->arena, *out, slice_of(event_type_name(type)));
    return ST_OK;
}

static enum status read_url(struct task *task, json_object *value, struct slice *out)
{
    struct url url;

    TRY(json_as_text(value, task->error, out));
    TRY(attempt_check_url(task, *out, &url));
    *out = url.text;
    return ST_OK;
}

static enum status read_members(struct task *task, json_object *members, struct webhook *webhook)
{
    static const char *const names[] = { "url", "events", "format", "label", "disabled", NULL };
    struct error *error = task->error;
    json_object *value;

    TRY(json_expect_members(members, names, error));
    if (json_object_object_get_ex(members, "url", &value))
        TRY(error_blame(error, "url", read_url(task, value, &webhook->url)));
    if (json_object_object_get_ex(members, "events", &value))
        TRY(error_blame(error, "events", read_events(task, value, &webhook->events)));
    if (json_object_object_get_ex(members, "disabled", &value))
        TRY(error_blame(error, "disabled", json_as_bool(value, error, &webhook->disabled)));
    if (json_object_object_get_ex(members, "label", &value))
        webhook->label = SLICE("");
    TRY(json_member_text(members, "label", error, &webhook->label));
    TRY(json_member_text(members, "format", error, &webhook->format));
    return webhooks_check(task, webhook);
}

enum status webhooks_insert(struct task *task, struct change *change, struct webhook *webhook)
{
    struct webhooks stored;

    TRY(store_webhooks_read(task, &stored));
    if (stored.count >= WEBHOOKS_MAX)
        return error_set(task->error, ST_CONFLICT, "there are %d webhooks already: delete one",
                         WEBHOOKS_MAX);
    change_number(change); /* So that the count holds on Galera too. */
    webhook->progress = (struct webhook_progress){ .position = change_last_event(change) };
    return store_webhook_put(task, webhook);
}

static enum status create(struct task *task, struct change *change, void *context)
{
    struct webhook_change *asked = context;

    TRY(webhooks_insert(task, change, &asked->webhook));
    return record(task, asked, "webhook.create");
}

enum status webhooks_create(struct task *task, const struct caller *caller, json_object *members,
                            json_object *result)
{
    struct webhook_change asked = { caller, .webhook = {
                                                .id = code_random(ID_LENGTH, BASE62, task->arena),
                                                .format = SLICE("json"),
                                                .secret = signature_new_secret(task->arena),
                                                .created_ms = task->now.unix_ms,
                                            } };

    TRY(caller_expect_manager(caller, task->error));
    TRY(read_members(task, members, &asked.webhook));
    TRY(change_run(task, create, &asked));
    TRY(write_webhook(task, &asked.webhook, result));
    json_add_text(result, "secret", asked.webhook.secret);
    return ST_OK;
}

enum status webhooks_read_one(struct task *task, const struct caller *caller, struct slice id,
                              struct webhook *out)
{
    struct webhooks stored;

    TRY(caller_expect_manager(caller, task->error));
    TRY(store_webhooks_read(task, &stored));

    const struct webhook *found = webhooks_find(stored, id);
    if (!found)
        return error_set(task->error, ST_NOT_FOUND, "no webhook has the id '%.*s'",
                         SLICE_BRIEF(id));
    *out = *found;
    return ST_OK;
}

static enum status edit(struct task *task, struct change *change, void *context)
{
    struct webhook_change *asked = context;

    TRY(webhooks_read_one(task, asked->by, asked->webhook.id, &asked->webhook));
    TRY(read_members(task, asked->members, &asked->webhook));
    TRY(store_webhook_put(task, &asked->webhook));
    return record(task, asked, "webhook.edit");
}

enum status webhooks_edit(struct task *task, const struct caller *caller, struct slice id,
                          json_object *members, json_object *result)
{
    struct webhook_change asked = { caller, members, .webhook.id = id };

    TRY(change_run(task, edit, &asked));

    /* What was changed may be why they failed. If this fails, they keep their times. */
    (void)!store_deliveries_hasten(task, id, 0);
    return write_webhook(task, &asked.webhook, result);
}

static enum status renew_secret(struct task *task, struct change *change, void *context)
{
    struct webhook_change *asked = context;

    TRY(webhooks_read_one(task, asked->by, asked->webhook.id, &asked->webhook));
    asked->webhook.secret = signature_new_secret(task->arena);
    TRY(store_webhook_put(task, &asked->webhook));
    return record(task, asked, "webhook.secret");
}

enum status webhooks_renew_secret(struct task *task, const struct caller *caller, struct slice id,
                                  json_object *result)
{
    struct webhook_change asked = { caller, .webhook.id = id };

    TRY(change_run(task, renew_secret, &asked));
    TRY(write_webhook(task, &asked.webhook, result));
    json_add_text(result, "secret", asked.webhook.secret);
    return ST_OK;
}

enum status webhooks_get(struct task *task, const struct caller *caller, struct slice id,
                         json_object *result)
{
    struct webhook webhook;

    TRY(webhooks_read_one(task, caller, id, &webhook));
    return write_webhook(task, &webhook, result);
}

enum status webhooks_list(struct task *task, const struct caller *caller, json_object *result)
{
    json_object *items = json_add_array(result, "items");
    struct webhooks stored;

    TRY(caller_expect_manager(caller, task->error));
    TRY(store_webhooks_read(task, &stored));
    for (size_t i = 0; i < stored.count; i++)
        TRY(write_webhook(task, &stored.items[i], json_add_object(items, NULL)));
    return ST_OK;
}

static enum status remove_webhook(struct task *task, struct change *change, void *context)
{
    struct webhook_change *asked = context;

    TRY(webhooks_read_one(task, asked->by, asked->webhook.id, &asked->webhook));
    TRY(store_webhook_delete(task, asked->webhook.id));
    return record(task, asked, "webhook.delete");
}

enum status webhooks_delete(struct task *task, const struct caller *caller, struct slice id)
{
    TRY(change_run(task, remove_webhook, &(struct webhook_change){ caller, .webhook.id = id }));
    return store_deliveries_delete(task, id);
}
