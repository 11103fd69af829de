#include "http/survey.h"

#include "base/breaker.h"
#include "base/census.h"
#include "base/metrics.h"
#include "http/routes.h"
#include "limit/table.h"
#include "links/view.h"
#include "store/hosts.h"
#include "visits/buffer.h"

#define US_PER_S INT64_C(1000000)

static enum readiness judge(const struct task *task, const char **reason)
{
    const struct sight sight = view_sight(task->shared->view, task->now.ns);

    if (sight.epoch == 0) {
        *reason = "the database has not been reached yet";
        return READINESS_STARTING;
    }
    if (sight.trust == TRUST_LINKS)
        *reason = "the database is failing, so only cached links redirect";
    else if (sight.trust == TRUST_NOTHING)
        *reason = "changes are not being followed, so every lookup asks the database";
    else if (hosts_are_read_only(task))
        *reason = "the database is read-only, so nothing can be stored";
    else if (!sight.built)
        *reason = "the filter is being built, so more lookups ask the database";
    else
        return READINESS_READY;
    return READINESS_DEGRADED;
}

enum readiness survey_readiness(const struct task *task, json_object *survey)
{
    static const char *const names[] = {
        [READINESS_STARTING] = "starting",
        [READINESS_DEGRADED] = "degraded",
        [READINESS_READY] = "ready",
    };
    const char *reason = NULL;
    const enum readiness readiness = judge(task, &reason);

    json_add_str(survey, "status", names[readiness]);
    json_add_optional_text(survey, "reason", slice_of(reason));
    return readiness;
}

static void add_seconds(const struct task *task, json_object *parent, const char *name, int64_t us)
{
    const double seconds = (double)us / (double)US_PER_S;
    const struct slice digits = text_format(task->arena, "%.15g", seconds);

    json_object_object_add(parent, name, json_object_new_double_s(seconds, digits.ptr));
}

static void add_workers(const struct task *task, json_object *survey)
{
    const struct census census = census_take(task->shared->workers, task->now.ns);

    json_add_int(survey, "workers", census.workers);
    json_add_int(survey, "connections", census.connections);
    json_add_int(survey, "parked", census.parked);
}

static void add_view(const struct task *task, json_object *survey)
{
    const struct view *view = task->shared->view;
    const struct sight sight = view_sight(view, task->now.ns);
    const int64_t lag_ns = task->now.ns - sight.polled_ns;
    json_object *follower = json_add_object(survey, "follower");
    json_object *filter = json_add_object(survey, "filter");

    json_add_bool(follower, "fresh", sight.trust == TRUST_ALL);
    json_add_int(follower, "position", view->position);
    if (sight.polled_ns != 0)
        add_seconds(task, follower, "lagSeconds", lag_ns > 0 ? lag_ns / 1000 : 0);
    else
        json_add_null(follower, "lagSeconds");
    json_add_bool(follower, "hasPeers", view->has_peers);

    json_add_bool(filter, "built", sight.built);
    json_add_int(filter, "scanned", view->scanned_id);
}

static void add_backends(json_object *list, const char *kind, struct slices servers,
                         const struct breaker *breakers)
{
    for (size_t i = 0; i < servers.count; i++) {
        json_object *row = json_add_object(list, NULL);
        json_add_str(row, "kind", kind);
        json_add_text(row, "server", servers.items[i]);
        json_add_bool(row, "up", !breaker_is_open(&breakers[i]));
    }
}

static void add_limiter(const struct task *task, json_object *limiter)
{
    struct ledger *ledger = bucket_table_ledger(task->shared->buckets);
    json_object *list = json_add_array(limiter, "decisions");

    for (const struct limit_rule *rule = task->settings->limits.rules; rule; rule = rule->next) {
        const _Atomic int64_t *counts = ledger_decisions(ledger, rule)->count;

        for (enum decision decision = 0; decision < DECISION_COUNT; decision++) {
            json_object *row = json_add_object(list, NULL);
            json_add_str(row, "kind", rule_kind_name(rule->kind));
            json_add_text(row, "rule", rule->name);
            json_add_str(row, "decision", decision_label(decision));
            json_add_int(row, "count", counts[decision]);
        }
    }
    json_add_int(limiter, "evictions", ledger->evictions);
}

/* The row after the last route counts what matched none, and the gate's answers. */
static void add_requests(const struct route_replies *replies, json_object *list)
{
    for (size_t route = 0; route <= routes_count; route++) {
        const bool is_route = route < routes_count;

        for (size_t status = 0; status < REPLY_STATUSES; status++) {
            if (replies[route].by_status[status] == 0)
                continue;
            json_object *row = json_add_object(list, NULL);
            json_add_str(row, "method", is_route ? method_name(routes[route].method) : "any");
            json_add_str(row, "route", is_route ? routes[route].path : "other");
            json_add_int(row, "status", reply_status_at(status));
            json_add_int(row, "count", replies[route].by_status[status]);
        }
    }
}

static void add_latency(const struct task *task, json_object *latency)
{
    const struct metrics *metrics = task->shared->metrics;
    json_object *buckets = json_add_array(latency, "buckets");
    int64_t count = 0;

    for (size_t band = 0; band <= LATENCY_BOUNDS; band++) {
        json_object *row = json_add_object(buckets, NULL);
        if (band < LATENCY_BOUNDS)
            add_seconds(task, row, "le", latency_bounds_us[band]);
        else
            json_add_str(row, "le", "+Inf");
        count += metrics->latency[band];
        json_add_int(row, "count", count);
    }
    add_seconds(task, latency, "sum", metrics->latency_sum_ns / 1000);
    json_add_int(latency, "count", count);
}

static void add_counters(const struct metrics *metrics, json_object *counters)
{
#define AS_NAME(id, name, help) name,
    static const char *const names[METRIC_COUNT] = { METRICS(AS_NAME) };

    for (size_t i = 0; i < METRIC_COUNT; i++)
        json_add_int(counters, names[i], metrics->count[i]);
}

json_object *survey_take(const struct task *task)
{
    const struct shared *shared = task->shared;
    json_object *survey = json_root_object(task->arena);

    survey_readiness(task, survey);
    json_add_str(survey, "version", PACKAGE_VERSION);
    add_workers(task, survey);
    add_view(task, survey);
    json_add_int(survey, "visitBacklog", visit_buffer_backlog(shared->visits));

    json_add_bool(survey, "readOnly", hosts_are_read_only(task));

    json_object *backends = json_add_array(survey, "backends");
    add_backends(backends, "mariadb", task->settings->database_host, shared->breakers->database);
    add_backends(backends, "memcached", task->settings->memcached, shared->breakers->memcached);

    add_limiter(task, json_add_object(survey, "limiter"));
    add_requests(shared->replies, json_add_array(survey, "requests"));
    add_latency(task, json_add_object(survey, "latency"));
    add_counters(shared->metrics, json_add_object(survey, "counters"));
    return survey;
}
