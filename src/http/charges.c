#include "http/charges.h"

#include "http/yourls_wire.h"
#include "limit/match.h"

static struct subject subject_of(const struct request *request)
{
    return (struct subject){
        .traffic = request->is_gate ? TRAFFIC_GATE : TRAFFIC_OWN,
        .host = request->host,
        .served_host = request->is_gate ? SLICE("") : request->domain->host,
        .method = request->method_name,
        .path = request->is_gate ? request->full_path : request->path,
        .client = request->client,
    };
}

static bool is_yourls(const struct exchange *x)
{
    return x->task.settings->yourls_api && !x->request.is_gate &&
           slice_equal(x->request.path, SLICE(YOURLS_PATH));
}

/* A request without the header or key that its rule asks for is counted by its address. */
static struct bucket_key key_of(struct exchange *x, const struct limit_rule *rule)
{
    const struct request *request = &x->request;
    struct slice text = { 0 };

    if (rule->key == KEY_BY_NOTHING)
        return bucket_key_text(rule, text);
    if (rule->key == KEY_BY_APIKEY)
        text = is_yourls(x) ? yourls_secret(x) : request_bearer(request);
    if (rule->key == KEY_BY_HEADER)
        text = request_param(request, rule->header);
    if (text.len == 0)
        return bucket_key_address(rule, request->client);
    return rule->key == KEY_BY_APIKEY || rule->header_is_secret ? bucket_key_secret(rule, text)
                                                                : bucket_key_text(rule, text);
}

/* Lest the older protocol be a way round a limit on creation. */
static bool matches_as_creation(const struct limit_rule *rule, struct subject subject)
{
    subject.method = SLICE("POST");
    subject.path = SLICE("/api/v1/urls");
    return rule_matches(rule, &subject);
}

/* outcome is 0 on entry. */
static struct charges charges_of(struct exchange *x, unsigned outcome)
{
    const struct limits *limits = &x->task.settings->limits;
    const struct subject subject = subject_of(&x->request);
    const bool creates = is_yourls(x) && yourls_creates(x);
    struct charges charges = { 0 };

    for (const struct limit_rule *rule = limits->rules; rule; rule = rule->next) {
        bool is_due = outcome ? rule->outcomes & outcome : !rule->outcomes || rule->block;
        if (!is_due ||
            !(rule_matches(rule, &subject) || (creates && matches_as_creation(rule, subject))))
            continue;
        if (!charges.items)
            charges.items = arena_take(x->task.arena, limits->count * sizeof *charges.items);
        charges.items[charges.count++] = (struct charge){ rule, key_of(x, rule), .cost = 1,
                                                          .is_trial = rule->block && !outcome };
    }
    return charges;
}

struct charges charges_on_entry(struct exchange *x)
{
    return charges_of(x, 0);
}

struct charges charges_on_outcome(struct exchange *x)
{
    if (x->status == ST_NOT_FOUND)
        return charges_of(x, OUTCOME_NOT_FOUND);
    if (x->status == ST_UNAUTHORIZED)
        return charges_of(x, OUTCOME_UNAUTHORIZED);
    return (struct charges){ 0 };
}
