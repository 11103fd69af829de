/* buckets.c: the bucket API, and the admin's view of the limiter. */
#include <inttypes.h>

#include "http/input.h"
#include "http/routes.h"
#include "http/stages/throttle.h"
#include "limit/durable.h"
#include "limit/inspect.h"
#include "plans/key_names.h"

enum { KEY_MAX_BYTES = 255 };

/* The charges that a request makes or reads, with the key as its caller wrote it. */
struct bucket_call {
    struct charges charges;
    struct slice key;
};

static enum status find_bucket(struct exchange *x, struct slice name, enum role needed,
                               const struct limit_rule **out)
{
    struct error *error = x->task.error;

    *out = limits_find(&x->task.settings->limits, RULE_BUCKET, name);
    if (!*out)
        return error_set(error, ST_NOT_FOUND, "no bucket is named '%.*s'", SLICE_BRIEF(name));
    if (x->caller.buckets.len > 0)
        return slice_has_line(x->caller.buckets, name)
                   ? ST_OK
                   : error_set(error, ST_FORBIDDEN, "this key is confined to other buckets");
    if ((*out)->is_public ||
        (x->caller.role >= needed && (needed != ROLE_ADMIN || x->caller.domains.len == 0)))
        return ST_OK;
    return error_set(error, x->caller.role == ROLE_ANONYMOUS ? ST_UNAUTHORIZED : ST_FORBIDDEN,
                     "'%.*s' is not public: this takes %s key", SLICE_ARG(name),
                     needed == ROLE_ADMIN ? "an admin's" : "an author's or an admin's");
}

static enum status check_key(struct slice key, struct error *error)
{
    if (key.len > KEY_MAX_BYTES || (key.len > 0 && !slice_is_printable(key)))
        return error_set(error, ST_INVALID,
                         "must be text of up to %d bytes, without control characters",
                         KEY_MAX_BYTES);
    return ST_OK;
}

static struct bucket_call *new_call(struct exchange *x, size_t capacity, struct slice key)
{
    struct bucket_call *call = arena_new(x->task.arena, struct bucket_call, 1);

    *call = (struct bucket_call){ { arena_new(x->task.arena, struct charge, capacity), 0 }, key };
    return x->state = call;
}

static void add_charge(struct bucket_call *call, const struct limit_rule *rule, int64_t cost)
{
    call->charges.items[call->charges.count++] =
        (struct charge){ rule, bucket_key_text(rule, call->key), .cost = cost };
}

/* Runs step where the call's buckets can be reached. */
static enum status run_in_lane(struct exchange *x, const struct bucket_call *call, step_fn *step)
{
    return limiter_needs_cluster(call->charges) ? exchange_move(x, LANE_LOOKUP, step) : step(x);
}

static void write_counters(struct exchange *x, const struct bucket_call *call, json_object *array)
{
    for (size_t i = 0; i < call->charges.count; i++) {
        const struct charge *charge = &call->charges.items[i];
        json_object *counter = json_add_object(array, NULL);

        json_add_text(counter, "key",
                      text_format(x->task.arena, "LeakyBucket:%.*s%s%.*s",
                                  SLICE_ARG(charge->rule->name), call->key.len > 0 ? ":" : "",
                                  SLICE_ARG(call->key)));
        json_add_int(counter, "requestCount",
                     bucket_level(&charge->shape, charge->result.backlog_ns));
        if (charge->terms.plan) {
            json_add_text(counter, "plan", terms_plan_name(&charge->terms, x->task.arena));
            inspect_add_quota(&charge->terms, counter);
        }
    }
}

static enum status reply_counters(struct exchange *x, int status)
{
    json_object *document = json_root_object(x->task.arena);

    write_counters(x, x->state, json_add_array(document, "counters"));
    return reply_json(x, status, document);
}

static enum status look_up(struct exchange *x, struct charge *charge)
{
    TRY(durable_prepare(&x->task, charge->rule, &charge->key, charge->cost > 0));
    limiter_look_up(&x->task, charge);
    return ST_OK;
}

static enum status read_level(struct exchange *x, struct charge *charge)
{
    TRY(look_up(x, charge));
    charge->result = limiter_pour(&x->task, charge, (struct pour){ .kind = POUR_TRIAL });
    return ST_OK;
}

static enum status fill(struct exchange *x)
{
    struct charge *charge = ((struct bucket_call *)x->state)->charges.items;

    if (charge->cost == 0) {
        TRY(read_level(x, charge));
        return reply_counters(x, 200);
    }
    TRY(look_up(x, charge));
    if (charge->cost > charge->shape.burst && !plan_is_built_in(charge->terms.standing.plan))
        return error_in(x->task.error, "cost", ST_INVALID,
                        "must be from 0 to %" PRId64 ", which is all that the bucket holds",
                        charge->shape.burst);
    TRY(throttle_charge(x, charge));
    return reply_counters(x, 201);
}

static enum status refund(struct exchange *x)
{
    struct charge *charge = ((struct bucket_call *)x->state)->charges.items;

    TRY(look_up(x, charge));
    limiter_give_back(&x->task, charge);
    return reply_counters(x, 200);
}

/* Even from a public bucket, or anyone could empty it. */
static enum status read_refund(struct exchange *x, json_object *body, int64_t *amount)
{
    struct error *error = x->task.error;

    if (json_object_object_get(body, "cost"))
        return error_in(error, "refund", ST_INVALID, "does not go with cost");
    if (x->caller.role < ROLE_AUTHOR)
        return error_set(error, x->caller.role == ROLE_ANONYMOUS ? ST_UNAUTHORIZED : ST_FORBIDDEN,
                         "a refund takes an author's or an admin's key");
    return error_blame(
        error, "refund",
        json_as_int(json_object_object_get(body, "refund"), 1, LIMIT_BURST_MAX, error, amount));
}

static enum status read_cost(struct exchange *x, json_object *given, int64_t *cost)
{
    if (json_object_is_type(given, json_type_int) && json_object_get_int64(given) < 0)
        return error_set(x->task.error, ST_INVALID,
                         "must not be negative; to give places back, send \"refund\" in its place");
    return given ? json_as_int(given, 0, LIMIT_BURST_MAX, x->task.error, cost) : ST_OK;
}

enum status handle_fill_bucket(struct exchange *x)
{
    static const char *const members[] = { "bucket", "key", "cost", "refund", NULL };
    struct error *error = x->task.error;
    struct slice name = SLICE(DEFAULT_BUCKET), key = { 0 };
    const struct limit_rule *rule;
    json_object *body = NULL;
    int64_t cost = 1;

    TRY(input_expect_none(x));
    if (slice_trim(x->request.body).len > 0) {
        TRY(input_json(x, &body));
        TRY(json_expect_members(body, members, error));
    }
    TRY(json_member_text(body, "bucket", error, &name));
    TRY(json_member_text(body, "key", error, &key));
    TRY(error_blame(error, "key", check_key(key, error)));
    TRY(error_blame(error, "bucket", find_bucket(x, name, ROLE_AUTHOR, &rule)));

    const bool is_refund = json_object_object_get(body, "refund");
    TRY(is_refund ? read_refund(x, body, &cost)
                  : error_blame(error, "cost",
                                read_cost(x, json_object_object_get(body, "cost"), &cost)));

    struct bucket_call *call = new_call(x, 1, key);
    add_charge(call, rule, cost);
    return run_in_lane(x, call, is_refund ? refund : fill);
}

static enum status read_levels(struct exchange *x)
{
    const struct bucket_call *call = x->state;
    json_object *document = json_root_array(x->task.arena);

    for (size_t i = 0; i < call->charges.count; i++)
        TRY(read_level(x, &call->charges.items[i]));
    write_counters(x, call, document);
    return reply_json(x, 200, document);
}

enum status handle_public_buckets(struct exchange *x)
{
    const struct limits *limits = &x->task.settings->limits;
    struct error *error = x->task.error;
    struct slice name = input_query(x, "bucket");
    struct bucket_call *call = new_call(x, limits->count, input_query(x, "key"));
    const struct limit_rule *named = NULL;

    TRY(input_expect(x, (const char *const[]){ "bucket", "key", NULL }));
    TRY(error_blame(error, "key", check_key(call->key, error)));
    if (name.len > 0)
        TRY(error_blame(error, "bucket", find_bucket(x, name, ROLE_ADMIN, &named)));
    for (const struct limit_rule *rule = limits->rules; rule; rule = rule->next)
        if (named ? rule == named : rule->is_public)
            add_charge(call, rule, 0);
    return run_in_lane(x, call, read_levels);
}

static struct bucket_filter read_filter(struct exchange *x)
{
    return (struct bucket_filter){ input_query(x, "rule"), input_query(x, "key"),
                                   slice_trim_typed(input_query(x, "q")),
                                   .plan = input_query(x, "plan") };
}

enum status handle_list_buckets(struct exchange *x)
{
    json_object *document = json_root_object(x->task.arena);

    TRY(input_expect(x,
                     (const char *const[]){ "rule", "key", "q", "plan", "cursor", "limit", NULL }));
    TRY(key_names_list_buckets(&x->task, read_filter(x), input_query(x, "cursor"),
                               input_query(x, "limit"), document));
    return reply_json(x, 200, document);
}

enum status handle_list_bucket_rules(struct exchange *x)
{
    json_object *document = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    inspect_rules(&x->task, document);
    return reply_json(x, 200, document);
}

enum status handle_reset_buckets(struct exchange *x)
{
    json_object *document = json_root_object(x->task.arena);
    bool all, quota;

    TRY(input_expect(x, (const char *const[]){ "rule", "key", "all", "quota", NULL }));
    TRY(input_flag(x, "all", &all));
    TRY(input_flag(x, "quota", &quota));
    TRY(inspect_reset(&x->task, read_filter(x), (all ? RESET_ALL : 0) | (quota ? RESET_QUOTA : 0),
                      document));
    return reply_json(x, 200, document);
}
