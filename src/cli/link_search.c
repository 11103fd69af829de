/* link_search.c: the command that lists links. */
#include "cli/link_search.h"

#include <errno.h>

#include "cli/text_table.h"
#include "transfer/link_csv.h"
#include "transfer/report_csv.h"

enum { URL_WIDTH = 60, TITLE_WIDTH = 40 };

static struct slice text_of(json_object *link, const char *member)
{
    return slice_of(json_object_get_string(json_object_object_get(link, member)));
}

static struct slice state_of(struct arena *arena, json_object *link)
{
    const struct slice state = text_of(link, "state");

    return slice_is(text_of(link, "health"), HEALTH_BROKEN)
               ? text_format(arena, "%.*s, " HEALTH_BROKEN, SLICE_ARG(state))
               : state;
}

void link_search_print(struct arena *arena, json_object *links)
{
    static const char *const headings[] = { "SHORT URL", "STATE", "VISITS", "OWNER",
                                            "CREATED",   "URL",   "TITLE" };
    struct table table = table_new(arena, COUNT_OF(headings));

    for (size_t i = 0; i < COUNT_OF(headings); i++)
        table_str(&table, headings[i]);
    for (size_t i = 0; i < json_object_array_length(links); i++) {
        json_object *link = json_object_array_get_idx(links, i);
        struct slice created = text_of(link, "createdAt");

        table_text(&table, text_of(link, "shortUrl"));
        table_text(&table, state_of(arena, link));
        table_json(&table, json_object_object_get(link, "visits"));
        table_text(&table, text_of(link, "owner"));
        table_text(&table, slice_cut(&created, 'T'));
        table_clipped(&table, text_of(link, "url"), URL_WIDTH);
        table_clipped(&table, text_of(link, "title"), TITLE_WIDTH);
    }
    table_print(&table, stdout);
}

static enum status print_csv(struct invocation *invocation)
{
    struct task step = task_with_scratch(&invocation->task);
    struct link_csv csv;

    TRY(link_csv_read(&invocation->task, &invocation->caller, command_flags(invocation), &csv));
    for (; !csv.list.has_ended; arena_reset(step.arena)) {
        struct slice part;
        const enum status status = link_csv_next(&step, &csv, &part);

        if (status != ST_OK && csv.has_begun)
            fputs(LINK_CSV_BROKEN.ptr, stdout);
        TRY(status);
        if (fwrite(part.ptr, 1, part.len, stdout) != part.len || fflush(stdout) != 0)
            return error_set(step.error, ST_UNAVAILABLE, "cannot write the list: %s",
                             strerror(errno));
    }
    return ST_OK;
}

static enum status run_list(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    const struct form flags = command_flags(invocation);
    json_object *object = json_root_object(task->arena);
    struct link_list list;
    struct search_page page;
    bool is_csv;

    TRY(report_format_is_csv(command_value(invocation, "format"), task->error, &is_csv));
    if (is_csv)
        return print_csv(invocation);
    TRY(link_list_read(task, &invocation->caller, flags, &list));
    TRY(link_list_page(task, &list, flags, &page));
    search_write_page(task, &invocation->caller, &page, object);
    if (command_has(invocation, "json") || command_has(invocation, "format")) {
        command_print_json(object);
        return ST_OK;
    }
    link_search_print(task->arena, json_object_object_get(object, "items"));
    fflush(stdout);
    if (page.next.len > 0)
        fprintf(stderr, "There are more: add --cursor %.*s\n", SLICE_ARG(page.next));
    return ST_OK;
}

const struct command link_list_command = {
    .name = "link list",
    .summary = "List links, the newest or the most visited first.",
    .flags = {
        FILTER_FLAGS,
        { "sort", "ORDER", "created (the default) or visits." },
        { "limit", "N", "Links to a page: 50, or up to 1000." },
        { "cursor", "CURSOR", "Carry on after an earlier page." },
        { "format", "FORMAT", "csv for a spreadsheet of all that match, or json." },
        FLAG_JSON,
    },
    .needs = NEEDS_SCHEMA,
    .run = run_list,
};
