/* create.c: POST /api/v1/urls, and its batch. */
#include "http/api/create.h"

#include "http/api/links.h"
#include "http/input.h"
#include "http/problem.h"
#include "http/routes.h"
#include "links/present.h"

/* Each takes tens of milliseconds to hash. */
enum { BATCH_PASSWORDS_MAX = 100 };

static struct slice idempotency_key(const struct exchange *x)
{
    return request_param(&x->request, SLICE("HTTP_IDEMPOTENCY_KEY"));
}

static bool has_password(json_object *members)
{
    return json_object_object_get(members, "password") != NULL;
}

static int status_of(const struct creation *creation)
{
    return creation->reused ? 200 : 201;
}

static enum status answer(struct exchange *x)
{
    const struct creation *creation = x->state;

    TRY(create_outcome(&x->task, creation));
    return links_reply(x, status_of(creation), &creation->link);
}

enum status create_submit(struct exchange *x, struct creation *creation, step_fn *step)
{
    return exchange_gather(x, LANE_COMMIT, create_commit_gathered, creation, creation->cost, step);
}

static enum status prepare(struct exchange *x)
{
    json_object *members = x->state;

    x->state = arena_take(x->task.arena, sizeof(struct creation));
    TRY(create_prepare(&x->task, &x->caller, members, idempotency_key(x), 0, x->state));
    return create_submit(x, x->state, answer);
}

static enum status read_members(struct exchange *x)
{
    json_object *members;

    TRY(input_json_links(x, 1, &members));
    x->state = members;
    return has_password(members) ? exchange_move(x, LANE_SLOW, prepare) : prepare(x);
}

enum status handle_create(struct exchange *x)
{
    TRY(input_expect_none(x));
    return input_may_hold_rules(x) ? exchange_move(x, LANE_API, read_members) : read_members(x);
}

/* {"items": [...]}, or the array alone. */
static enum status read_items(struct exchange *x, json_object **out)
{
    static const char *const names[] = { "items", NULL };
    struct error *error = x->task.error;
    json_object *items;
    size_t passwords = 0;

    TRY(input_json_links(x, CREATE_BATCH_MAX, &items));
    if (!json_object_is_type(items, json_type_array)) {
        TRY(json_expect_members(items, names, error));
        items = json_object_object_get(items, "items");
    }
    if (!json_object_is_type(items, json_type_array) || json_object_array_length(items) == 0 ||
        json_object_array_length(items) > CREATE_BATCH_MAX)
        return error_in(error, "items", ST_INVALID, "must be an array of 1 to %d links",
                        CREATE_BATCH_MAX);

    for (size_t i = 0; i < json_object_array_length(items); i++)
        passwords += has_password(json_object_array_get_idx(items, i));
    if (passwords > BATCH_PASSWORDS_MAX)
        return error_in(error, "items", ST_INVALID, "up to %d may have a password",
                        BATCH_PASSWORDS_MAX);
    *out = items;
    return ST_OK;
}

static void write_result(struct exchange *x, const struct creation *creation, json_object *result)
{
    if (creation->status != ST_OK) {
        problem_add(x, creation->status, &creation->error, result);
        return;
    }
    json_add_int(result, "status", status_of(creation));
    present_link(&x->task, &x->caller, &creation->link, json_add_object(result, "link"));
}

enum status handle_batch(struct exchange *x)
{
    struct arena *arena = x->task.arena;
    json_object *items;

    TRY(input_expect_none(x));
    TRY(read_items(x, &items));

    const size_t count = json_object_array_length(items);
    struct creation **creations = arena_new(arena, struct creation *, count);
    for (size_t i = 0; i < count; i++) {
        creations[i] = arena_take(arena, sizeof(struct creation));
        create_prepare(&x->task, &x->caller, json_object_array_get_idx(items, i),
                       idempotency_key(x), i, creations[i]);
    }
    create_commit(&x->task, creations, count);

    json_object *document = json_root_object(arena), *results = json_add_array(document, "items");
    for (size_t i = 0; i < count; i++) {
        if (creations[i]->status == ST_UNAVAILABLE)
            return ST_UNAVAILABLE;
        write_result(x, creations[i], json_add_object(results, NULL));
    }
    return reply_json(x, 200, document);
}
