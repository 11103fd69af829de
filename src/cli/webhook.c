/* webhook.c: the commands that manage webhooks. */
#include <stdio.h>

#include "cli/command.h"
#include "config/settings.h"
#include "webhooks/deliveries.h"
#include "webhooks/webhooks.h"

#define POLL_INTERVAL_NS (100 * NS_PER_MS)

/* Beside the receiver's own time: for another host to take over, and for a retry to make room. */
#define SENDER_DELAY_MAX_MS (10 * MS_PER_S)

/* clang-format off */
#define FLAGS_OF_WEBHOOK                                                                       \
    { "event", "TYPE", "A type to send, such as link.created. May be repeated. None means all." }, \
    { "format", "FORMAT", "json (the default), or text for a chat." },                         \
    { "label", "TEXT", "A note on what it is for." }
/* clang-format on */

static json_object *read_members(const struct invocation *invocation)
{
    json_object *members = json_root_object(invocation->task.arena);

    command_add_members(invocation, (const char *const[]){ "url", "format", "label", NULL },
                        members);
    command_add_list(invocation, "event", "events", members);
    return members;
}

static void print_secret(const struct invocation *invocation, json_object *webhook)
{
    if (command_has(invocation, "json"))
        return command_print_json(webhook);
    printf("id      %s\nsecret  %s\n", json_get_text(webhook, "id").ptr,
           json_get_text(webhook, "secret").ptr);
}

static enum status run_create(struct invocation *invocation)
{
    json_object *members = read_members(invocation);
    json_object *webhook = json_root_object(invocation->task.arena);

    json_add_text(members, "url", invocation->operands.items[0]);
    TRY(webhooks_create(&invocation->task, &invocation->caller, members, webhook));
    print_secret(invocation, webhook);
    return ST_OK;
}

const struct command webhook_create_command = {
    .name = "webhook create",
    .operands = "URL",
    .summary = "Have events sent to a URL, and print the secret that signs them.",
    .flags = { FLAGS_OF_WEBHOOK, FLAG_JSON },
    .needs = NEEDS_SCHEMA,
    .run = run_create,
};

static enum status run_list(struct invocation *invocation)
{
    static const char *const columns[] = { "id",     "label", "format", "disabled", "retrying",
                                           "events", "url",   "error",  NULL };
    json_object *page = json_root_object(invocation->task.arena);

    TRY(webhooks_list(&invocation->task, &invocation->caller, page));
    command_print_page(invocation, page, columns);
    return ST_OK;
}

const struct command webhook_list_command = {
    .name = "webhook list",
    .summary = "List the webhooks, and why any is failing.",
    .flags = { FLAG_JSON },
    .needs = NEEDS_SCHEMA,
    .run = run_list,
};

static enum status run_edit(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    json_object *members = read_members(invocation), *webhook = json_root_object(task->arena);
    const bool disables = command_has(invocation, "disabled");

    if (disables && command_has(invocation, "enabled"))
        return error_set(task->error, ST_INVALID, "give --disabled or --enabled, not both");
    if (disables || command_has(invocation, "enabled"))
        json_add_bool(members, "disabled", disables);
    TRY(webhooks_edit(task, &invocation->caller, invocation->operands.items[0], members, webhook));
    if (command_has(invocation, "json"))
        command_print_json(webhook);
    return ST_OK;
}

const struct command webhook_edit_command = {
    .name = "webhook edit",
    .operands = "ID",
    .summary = "Change a webhook. What has failed is then tried again at once.",
    .flags = {
        { "url", "URL", "Where the events are sent." },
        FLAGS_OF_WEBHOOK,
        { "disabled", NULL, "Send nothing for now. Its events wait." },
        { "enabled", NULL, "Go on from where it stopped." },
        FLAG_JSON,
    },
    .needs = NEEDS_SCHEMA,
    .run = run_edit,
};

static enum status run_secret(struct invocation *invocation)
{
    json_object *webhook = json_root_object(invocation->task.arena);

    TRY(webhooks_renew_secret(&invocation->task, &invocation->caller, invocation->operands.items[0],
                              webhook));
    print_secret(invocation, webhook);
    return ST_OK;
}

const struct command webhook_secret_command = {
    .name = "webhook new-secret",
    .operands = "ID",
    .summary = "Replace a webhook's secret, and print the new one.",
    .flags = { FLAG_JSON },
    .needs = NEEDS_SCHEMA,
    .run = run_secret,
};

static enum status run_delete(struct invocation *invocation)
{
    return webhooks_delete(&invocation->task, &invocation->caller, invocation->operands.items[0]);
}

const struct command webhook_delete_command = {
    .name = "webhook delete",
    .operands = "ID",
    .summary = "Delete a webhook and its deliveries.",
    .needs = NEEDS_SCHEMA,
    .run = run_delete,
};

static enum status run_deliveries(struct invocation *invocation)
{
    static const char *const columns[] = { "id",          "type",   "shortUrl", "state", "attempts",
                                           "attemptedAt", "status", "retryAt",  "error", NULL };
    json_object *page = json_root_object(invocation->task.arena);

    TRY(deliveries_list(&invocation->task, &invocation->caller, invocation->operands.items[0],
                        command_flags(invocation), page));
    command_print_page(invocation, page, columns);
    return ST_OK;
}

const struct command webhook_deliveries_command = {
    .name = "webhook deliveries",
    .operands = "ID",
    .summary = "List what a webhook has been sent, the newest first.",
    .flags = { { "limit", "N", "How many to show: 50, or up to 1000." }, FLAG_CURSOR, FLAG_JSON },
    .needs = NEEDS_SCHEMA,
    .run = run_deliveries,
};

/* The running service sends it, so that the outcome is that of its settings and its network. */
static enum status await_outcome(struct invocation *invocation, json_object *delivery)
{
    struct task *task = &invocation->task;
    const struct slice id = json_get_text(delivery, "id");
    const int64_t deadline_ns =
        clock_ns() + (task->settings->webhook_timeout + SENDER_DELAY_MAX_MS) * NS_PER_MS;

    while (slice_is(json_get_text(delivery, "state"), "pending")) {
        if (clock_ns() > deadline_ns)
            return error_set(task->error, ST_UNAVAILABLE,
                             "delivery %s is still waiting to be sent: is Runnel running?", id.ptr);
        clock_sleep(POLL_INTERVAL_NS);
        delivery = json_root_object(task->arena);
        TRY(deliveries_get(task, &invocation->caller, invocation->operands.items[0], id, delivery));
    }
    if (command_has(invocation, "json"))
        command_print_json(delivery);
    if (!slice_is(json_get_text(delivery, "state"), "delivered"))
        return error_set(task->error, ST_UNAVAILABLE, "not delivered: %s",
                         json_get_text(delivery, "error").ptr);
    if (!command_has(invocation, "json"))
        printf("Delivered: it answered %d in %d ms.\n", (int)json_get_int(delivery, "status"),
               (int)json_get_int(delivery, "tookMs"));
    return ST_OK;
}

static enum status run_test(struct invocation *invocation)
{
    json_object *delivery = json_root_object(invocation->task.arena);

    TRY(deliveries_test(&invocation->task, &invocation->caller, invocation->operands.items[0],
                        delivery));
    return await_outcome(invocation, delivery);
}

const struct command webhook_test_command = {
    .name = "webhook test",
    .operands = "ID",
    .summary = "Have a webhook sent a test, and wait for the outcome.",
    .flags = { FLAG_JSON },
    .needs = NEEDS_SCHEMA,
    .run = run_test,
};

static enum status run_resend(struct invocation *invocation)
{
    json_object *delivery = json_root_object(invocation->task.arena);

    TRY(deliveries_resend(&invocation->task, &invocation->caller, invocation->operands.items[0],
                          invocation->operands.items[1], delivery));
    return await_outcome(invocation, delivery);
}

const struct command webhook_resend_command = {
    .name = "webhook resend",
    .operands = "ID DELIVERY",
    .summary = "Have a delivery sent again, and wait for the outcome.",
    .flags = { FLAG_JSON },
    .needs = NEEDS_SCHEMA,
    .run = run_resend,
};
