#include "http/redirect/count_visit.h"

#include "visits/buffer.h"

static struct country country_of(const struct request *request, const struct settings *settings)
{
    struct country country = { 0 };

    if (settings->country_header.len > 0 &&
        networks_contain(settings->trusted_proxies, request->peer))
        country = visit_country(request_param(request, settings->country_header));
    if (!country.code[0] && settings->country_database)
        country = visit_country(countries_find(settings->country_database, request->client));
    return country;
}

void count_visit_prepare(struct exchange *x, int64_t link_id)
{
    if (!x->task.settings->count_visits)
        return;

    struct visit visit = {
        .link_id = link_id,
        .hour = x->task.now.unix_ms / HOUR_MS,
        .agent = visit_buffer_classify(&x->task, x->request.user_agent),
    };
    if (!visit.agent.is_bot) {
        visit.country = country_of(&x->request, x->task.settings);
        visit.referrer = visit_referrer(x->request.referrer);
    }
    x->visit = arena_take(x->task.arena, sizeof *x->visit);
    *x->visit = visit_buffer_mark(&x->task, &visit);
}

void count_visit(const struct exchange *x)
{
    if (x->visit)
        visit_buffer_add(&x->task, *x->visit);
}
