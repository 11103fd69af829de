/* plans.c: the API's routes for plans, assignments and usage. */
#include "plans/plans.h"
#include "auth/standing.h"
#include "http/input.h"
#include "http/routes.h"
#include "http/stream.h"
#include "plans/assignments.h"
#include "transfer/link_csv.h"
#include "transfer/report_csv.h"
#include "transfer/usage_csv.h"

enum status handle_list_plans(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(plans_list(&x->task, result));
    return reply_json(x, 200, result);
}

enum status handle_get_plan(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(plans_get(&x->task, routes_argument(x, "{name}"), result));
    return reply_json(x, 200, result);
}

enum status handle_put_plan(struct exchange *x)
{
    json_object *members, *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(input_json(x, &members));
    TRY(plans_put(&x->task, &x->caller, routes_argument(x, "{name}"), members, result));
    return reply_json(x, 200, result);
}

enum status handle_delete_plan(struct exchange *x)
{
    TRY(input_expect_none(x));
    TRY(plans_delete(&x->task, &x->caller, routes_argument(x, "{name}")));
    return reply_empty(x, 204);
}

enum status handle_list_assignments(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena);

    TRY(input_expect(x, (const char *const[]){ ASSIGNMENT_LIST_NAMES, NULL }));
    TRY(assignments_list(&x->task, input_parameters(x), page));
    return reply_json(x, 200, page);
}

enum status handle_put_assignments(struct exchange *x)
{
    /* One item has room for ten flat objects. A little more, so that the message on too many is
     * that of assignments_put. */
    enum { ITEMS_MAX = ASSIGNMENTS_PER_REQUEST / JSON_ITEM_CONTAINERS + 1 };
    json_object *body, *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(input_json_items(x, ITEMS_MAX, &body));
    TRY(assignments_put(&x->task, &x->caller, body, result));
    return reply_json(x, 200, result);
}

enum status handle_delete_assignment(struct exchange *x)
{
    TRY(input_expect(x, (const char *const[]){ "kind", "rule", "key", NULL }));
    TRY(assignments_delete(&x->task, &x->caller, input_parameters(x)));
    return reply_empty(x, 204);
}

struct download {
    const struct caller *caller;
    struct usage_csv csv;
};

static enum status make_csv_part(struct task *task, void *context, struct slice *part,
                                 bool *is_last)
{
    struct download *download = context;

    if (download->csv.has_begun)
        TRY(standing_confirm(task, download->caller));
    TRY(usage_csv_next(task, &download->csv, part));
    *is_last = download->csv.list.has_ended;
    return ST_OK;
}

static enum status download_usage(struct exchange *x)
{
    struct download *download = arena_new(x->task.arena, struct download, 1);

    download->caller = &x->caller;
    TRY(usage_list_read(&x->task, input_parameters(x), true, &download->csv.list));
    TRY(stream_reply(
        x, "text/csv; charset=utf-8",
        (struct stream){ LANE_SLOW, make_csv_part, download, .broken_ending = LINK_CSV_BROKEN }));
    reply_header(x, "Content-Disposition", SLICE("attachment; filename=\"runnel-usage.csv\""));
    return ST_OK;
}

enum status handle_list_usage(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena);
    struct usage_list list;
    bool is_csv;

    TRY(input_expect(x, (const char *const[]){ USAGE_LIST_NAMES, "format", NULL }));
    TRY(report_format_is_csv(input_query(x, "format"), x->task.error, &is_csv));
    if (is_csv)
        return download_usage(x);
    TRY(usage_list_read(&x->task, input_parameters(x), false, &list));
    TRY(usage_list_write(&x->task, &list, page));
    return reply_json(x, 200, page);
}
