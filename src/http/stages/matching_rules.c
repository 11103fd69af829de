#include "http/stages/matching_rules.h"

#include "http/protocol.h"
#include "limit/match.h"

static struct subject subject_of(const struct exchange *x)
{
    const struct request *request = &x->request;
    const bool is_foreign = x->protocol->is_foreign;

    return (struct subject){
        .traffic = is_foreign ? TRAFFIC_GATE : TRAFFIC_OWN,
        .host = request->host,
        .served_host = is_foreign ? SLICE("") : request->domain->host,
        .method = request->method_name,
        .path = is_foreign ? request->full_path : request->path,
        .client = request->client,
    };
}

/* A request without the header or key that its rule asks for is counted by its address. */
static struct bucket_key key_of(struct exchange *x, const struct limit_rule *rule)
{
    const struct request *request = &x->request;
    struct slice text = { 0 };

    if (rule->key == KEY_BY_NOTHING)
        return bucket_key_text(rule, text);
    if (rule->key == KEY_BY_APIKEY)
        text = x->protocol->read_credentials(x).secret;
    if (rule->key == KEY_BY_HEADER)
        text = request_param(request, rule->header);
    if (text.len == 0)
        return bucket_key_address(rule, request->client);
    return rule->key == KEY_BY_APIKEY || rule->header_is_secret ? bucket_key_secret(rule, text)
                                                                : bucket_key_text(rule, text);
}

static bool applies(const struct limit_rule *rule, struct subject subject,
                    const struct operation *operation)
{
    if (rule_matches(rule, &subject))
        return true;
    if (!operation || !operation->also_path)
        return false;
    subject.method = slice_of(operation->also_method);
    subject.path = slice_of(operation->also_path);
    return rule_matches(rule, &subject);
}

/* outcome is 0 on entry. */
static struct charges charges_of(struct exchange *x, unsigned outcome)
{
    const struct limits *limits = &x->task.settings->limits;
    const struct subject subject = subject_of(x);
    struct charges charges = { 0 };

    for (const struct limit_rule *rule = limits->rules; rule; rule = rule->next) {
        bool is_due = outcome ? rule->outcomes & outcome : !rule->outcomes || rule->block;
        if (!is_due || !applies(rule, subject, x->operation))
            continue;
        if (!charges.items)
            charges.items = arena_take(x->task.arena, limits->count * sizeof *charges.items);
        charges.items[charges.count++] = (struct charge){ rule, key_of(x, rule), .cost = 1,
                                                          .is_trial = rule->block && !outcome };
    }
    return charges;
}

struct charges matching_rules_on_entry(struct exchange *x)
{
    return charges_of(x, 0);
}

struct charges matching_rules_on_outcome(struct exchange *x)
{
    if (x->status == ST_NOT_FOUND)
        return charges_of(x, OUTCOME_NOT_FOUND);
    if (x->status == ST_UNAUTHORIZED)
        return charges_of(x, OUTCOME_UNAUTHORIZED);
    return (struct charges){ 0 };
}
