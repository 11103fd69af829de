/* link_stats.c: the command that reports visits. */
#include "cli/command.h"
#include "cli/link.h"
#include "cli/text_table.h"
#include "visits/stats.h"

static json_object *member(json_object *object, const char *name)
{
    return json_object_object_get(object, name);
}

static void add_counts(struct table *table, json_object *object)
{
    table_int(table, json_object_get_int64(member(object, "visits")));
    table_int(table, json_object_get_int64(member(object, "botVisits")));
}

static struct table counts_table(struct arena *arena, const char *heading)
{
    struct table table = table_new(arena, 3);

    table_str(&table, heading);
    table_str(&table, "VISITS");
    table_str(&table, "BOTS");
    return table;
}

static void print_totals(struct arena *arena, json_object *report)
{
    const char *from = json_object_get_string(member(report, "from"));
    const char *to = json_object_get_string(member(report, "to"));
    struct table table = counts_table(arena, "PERIOD (UTC)");

    table_text(&table, from ? text_format(arena, "%s to %s", from, to) : SLICE("all time"));
    add_counts(&table, report);
    if (member(report, "allTime")) {
        table_str(&table, "all time");
        add_counts(&table, member(report, "allTime"));
    }
    table_print(&table, stdout);
}

/* The items that had visits, each labelled by the value that a JSON pointer names. */
static void print_list(struct arena *arena, const char *heading, json_object *list,
                       const char *label, size_t label_bytes)
{
    struct table table = counts_table(arena, heading);
    bool is_empty = true;

    for (size_t i = 0; i < json_object_array_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        json_object *name;
        if (!json_object_get_int64(member(item, "visits")) &&
            !json_object_get_int64(member(item, "botVisits")))
            continue;
        INSIST(json_pointer_get(item, label, &name) == 0);
        table_text(&table, slice_head(slice_of(json_object_get_string(name)), label_bytes));
        add_counts(&table, item);
        is_empty = false;
    }
    if (!is_empty) {
        putchar('\n');
        table_print(&table, stdout);
    }
}

static void print_breakdown(struct arena *arena, enum rollup_kind kind, json_object *list)
{
    static const char *const headings[ROLLUP_KINDS] = {
        [ROLLUP_REFERRER] = "REFERRER", [ROLLUP_BROWSER] = "BROWSER", [ROLLUP_SYSTEM] = "SYSTEM",
        [ROLLUP_DEVICE] = "DEVICE",     [ROLLUP_COUNTRY] = "COUNTRY",
    };
    const char *nameless = kind == ROLLUP_REFERRER ? "(direct)" : "(unknown)";
    struct table table = table_new(arena, 2);

    if (!list || json_object_array_length(list) == 0)
        return;
    table_str(&table, headings[kind]);
    table_str(&table, "VISITS");
    for (size_t i = 0; i < json_object_array_length(list); i++) {
        json_object *item = json_object_array_get_idx(list, i);
        const char *name = json_object_get_string(member(item, "name"));
        table_str(&table, name ? name : nameless);
        table_int(&table, json_object_get_int64(member(item, "visits")));
    }
    putchar('\n');
    table_print(&table, stdout);
}

static void print_report(struct arena *arena, json_object *report, bool hourly)
{
    print_totals(arena, report);
    print_list(arena, hourly ? "HOUR" : "DAY", member(report, "series"), "/time",
               hourly ? SIZE_MAX : sizeof "2040-06-01" - 1);
    for (enum rollup_kind kind = ROLLUP_REFERRER; kind < ROLLUP_KINDS; kind++)
        print_breakdown(arena, kind, member(report, stats_breakdowns[kind]));
    if (member(report, "topLinks")) {
        print_list(arena, "LINK", member(report, "topLinks"), "/link/shortUrl", SIZE_MAX);
        print_list(arena, "TAG", member(report, "topTags"), "/name", SIZE_MAX);
    }
}

static enum status refuse_flags(struct invocation *invocation, const char *first,
                                const char *second, const char *cause)
{
    const char *flag = command_has(invocation, first) ? first : second;

    return command_has(invocation, flag)
               ? error_set(invocation->task.error, ST_INVALID, "--%s %s", flag, cause)
               : ST_OK;
}

static enum status run_stats(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    json_object *report = json_root_object(task->arena);
    const struct stats_options options = {
        .from = command_value(invocation, "from"),
        .to = command_value(invocation, "to"),
        .interval = command_value(invocation, "interval"),
        .filters = command_flags(invocation),
        .limit = command_value(invocation, "limit"),
    };
    struct link_key key;

    if (invocation->operands.count == 0) {
        TRY(refuse_flags(invocation, "interval", "domain", "needs a link's ID"));
        TRY(stats_overview(task, &invocation->caller, &options, report));
    } else {
        TRY(refuse_flags(invocation, "tag", "limit", "cannot be used with an ID"));
        TRY(link_operand(invocation, &key));
        TRY(stats_link(task, &invocation->caller, key, &options, report));
    }
    if (command_has(invocation, "json"))
        command_print_json(report);
    else
        print_report(task->arena, report, slice_is(options.interval, "hour"));
    return ST_OK;
}

const struct command link_stats_command = {
    .name = "link stats",
    .operands = "[ID]",
    .summary = "Show a link's visits, or without an ID those of all links.",
    .flags = {
        { "from", "DAY", "The first day, in UTC, such as 2040-06-01." },
        { "to", "DAY", "The last day." },
        { "interval", "UNIT", "With an ID: day or hour." },
        FLAG_DOMAIN,
        { "tag", "TAG", "Without an ID: only links with this tag. May be repeated." },
        { "limit", "N", "Without an ID: how many top links and tags to show." },
        FLAG_JSON,
    },
    .needs = NEEDS_SCHEMA,
    .run = run_stats,
};
