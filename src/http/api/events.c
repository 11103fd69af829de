/* events.c: the API's routes for the feed of events, and for webhooks. */
#include "events/listing.h"
#include "http/input.h"
#include "http/routes.h"
#include "webhooks/deliveries.h"
#include "webhooks/webhooks.h"

static struct slice webhook_id(struct exchange *x)
{
    return routes_argument(x, "{id}");
}

enum status handle_list_events(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena);
    struct event_request request;

    TRY(input_expect(x, (const char *const[]){ EVENT_LIST_NAMES, NULL }));
    TRY(events_read_request(input_parameters(x), x->task.error, &request));
    TRY(events_list(&x->task, &x->caller, request, page));
    return reply_json(x, 200, page);
}

enum status handle_list_webhooks(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(webhooks_list(&x->task, &x->caller, result));
    return reply_json(x, 200, result);
}

enum status handle_create_webhook(struct exchange *x)
{
    json_object *members, *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(input_json(x, &members));
    TRY(webhooks_create(&x->task, &x->caller, members, result));
    return reply_json(x, 201, result);
}

enum status handle_get_webhook(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(webhooks_get(&x->task, &x->caller, webhook_id(x), result));
    return reply_json(x, 200, result);
}

enum status handle_patch_webhook(struct exchange *x)
{
    json_object *members, *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(input_json(x, &members));
    TRY(webhooks_edit(&x->task, &x->caller, webhook_id(x), members, result));
    return reply_json(x, 200, result);
}

enum status handle_delete_webhook(struct exchange *x)
{
    TRY(input_expect_none(x));
    TRY(webhooks_delete(&x->task, &x->caller, webhook_id(x)));
    return reply_empty(x, 204);
}

enum status handle_renew_secret(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(webhooks_renew_secret(&x->task, &x->caller, webhook_id(x), result));
    return reply_json(x, 200, result);
}

enum status handle_test_webhook(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(deliveries_test(&x->task, &x->caller, webhook_id(x), result));
    return reply_json(x, 202, result);
}

enum status handle_list_deliveries(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena);

    TRY(input_expect(x, (const char *const[]){ DELIVERY_LIST_NAMES, NULL }));
    TRY(deliveries_list(&x->task, &x->caller, webhook_id(x), input_parameters(x), page));
    return reply_json(x, 200, page);
}

enum status handle_resend(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(deliveries_resend(&x->task, &x->caller, webhook_id(x), routes_argument(x, "{delivery}"),
                          result));
    return reply_json(x, 202, result);
}
