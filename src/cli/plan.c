/* plan.c: the commands that manage plans, and show their clients and what those have used. */
#include "cli/plan.h"

#include <stdio.h>

#include "base/number.h"
#include "cli/command.h"
#include "plans/assignments.h"
#include "plans/plans.h"
#include "transfer/report_csv.h"
#include "transfer/usage_csv.h"

/* clang-format off */
#define FLAGS_OF_CLIENTS                                                          \
    { "rule", "NAME", "Only those of this [limit] or [bucket] section." },        \
    { "kind", "KIND", "limit or bucket." },                                       \
    { "key", "KEY", "Only those of this address, key or header value." },         \
    { "q", "TEXT", "Only those with this in their key or label." },               \
    { "plan", "NAME", "Only those on this plan." },                               \
    { "limit", "N", "How many to show: 100, or up to 1000." },                    \
    FLAG_CURSOR, FLAG_JSON
/* clang-format on */

static const char *member_text(json_object *object, const char *name)
{
    return json_object_get_string(json_object_object_get(object, name));
}

void plan_shorten_quotas(struct arena *arena, json_object *page)
{
    json_object *items = json_object_object_get(page, "items");

    for (size_t i = 0; i < json_object_array_length(items); i++) {
        json_object *item = json_object_array_get_idx(items, i);
        json_object *quota = json_object_object_get(item, "quota");

        if (quota)
            json_add_text(item, "quota",
                          text_format(arena, "%s of %s/%s", member_text(quota, "used"),
                                      member_text(quota, "limit"), member_text(quota, "period")));
    }
}

static enum status run_set(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    json_object *members = json_root_object(task->arena), *plan = json_root_object(task->arena);
    int64_t burst = 0;

    command_add_members(invocation, (const char *const[]){ "rate", "quota", "time-zone", NULL },
                        members);
    TRY(number_read("burst", command_value(invocation, "burst"), 1, LIMIT_BURST_MAX, task->error,
                    &burst));
    if (burst > 0)
        json_add_int(members, "burst", burst);
    TRY(plans_put(task, &invocation->caller, invocation->operands.items[0], members, plan));
    command_settle(invocation);
    if (command_has(invocation, "json"))
        command_print_json(plan);
    return ST_OK;
}

const struct command plan_set_command = {
    .name = "plan set",
    .operands = "NAME",
    .summary = "Make a plan, or replace it. Its clients keep their levels.",
    .flags = {
        { "rate", "RATE", "Such as 10r/s." },
        { "burst", "N", "The whole capacity of each client's bucket." },
        { "quota", "QUOTA", "Such as 100000/month: for each hour, day, week, month or year." },
        { "time-zone", "ZONE", "Whose calendar counts, such as Europe/Berlin, if not UTC's." },
        FLAG_JSON,
    },
    .needs = NEEDS_SCHEMA,
    .run = run_set,
};

static enum status run_list(struct invocation *invocation)
{
    json_object *page = json_root_object(invocation->task.arena);

    TRY(plans_list(&invocation->task, page));
    command_print_page(
        invocation, page,
        (const char *const[]){ "name", "rate", "burst", "quota", "timeZone", "clients", NULL });
    return ST_OK;
}

const struct command plan_list_command = {
    .name = "plan list",
    .summary = "List the plans.",
    .flags = { FLAG_JSON },
    .needs = NEEDS_SCHEMA,
    .run = run_list,
};

static enum status run_delete(struct invocation *invocation)
{
    return plans_delete(&invocation->task, &invocation->caller, invocation->operands.items[0]);
}

const struct command plan_delete_command = {
    .name = "plan delete",
    .operands = "NAME",
    .summary = "Delete a plan that no client is on.",
    .needs = NEEDS_SCHEMA,
    .run = run_delete,
};

static enum status run_clients(struct invocation *invocation)
{
    json_object *page = json_root_object(invocation->task.arena);

    TRY(assignments_list(&invocation->task, command_flags(invocation), page));
    if (!command_has(invocation, "json"))
        plan_shorten_quotas(invocation->task.arena, page);
    command_print_page(
        invocation, page,
        (const char *const[]){ "kind", "rule", "key", "plan", "until", "quota", "label", NULL });
    return ST_OK;
}

const struct command plan_clients_command = {
    .name = "plan clients",
    .summary = "List the clients that are on a plan.",
    .flags = { FLAGS_OF_CLIENTS },
    .needs = NEEDS_SCHEMA,
    .run = run_clients,
};

static enum status print_csv(struct task *task, struct usage_csv *csv)
{
    for (struct task step = task_with_scratch(task); !csv->list.has_ended;
         arena_reset(step.arena)) {
        struct slice part;

        TRY(usage_csv_next(&step, csv, &part));
        fwrite(part.ptr, 1, part.len, stdout);
    }
    return ST_OK;
}

static enum status run_usage(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    json_object *page = json_root_object(task->arena);
    struct usage_csv csv = { 0 };
    bool is_csv;

    TRY(report_format_is_csv(command_value(invocation, "format"), task->error, &is_csv));
    is_csv |= command_has(invocation, "csv");
    TRY(usage_list_read(task, command_flags(invocation), is_csv, &csv.list));
    if (is_csv)
        return print_csv(task, &csv);
    TRY(usage_list_write(task, &csv.list, page));
    if (command_has(invocation, "format")) {
        command_print_json(page);
        return ST_OK;
    }
    command_print_page(
        invocation, page,
        (const char *const[]){ "day", "rule", "key", "plan", "used", "label", NULL });
    return ST_OK;
}

const struct command usage_command = {
    .name = "usage",
    .summary = "Show what clients with a plan or a durable bucket have used on each day.",
    .flags = {
        { "from", "DAY", "The first day, such as 2040-06-01, if not the first of the month." },
        { "to", "DAY", "The last day." },
        { "format", "FORMAT", "csv for a spreadsheet of every row, or json." },
        { "csv", NULL, "The same as --format csv." },
        FLAGS_OF_CLIENTS,
    },
    .needs = NEEDS_SCHEMA,
    .run = run_usage,
};
