/* keys.c: the API's routes for keys, and for asking who the caller is. */
#include "auth/keys.h"
#include "http/input.h"
#include "http/routes.h"

enum status handle_list_keys(struct exchange *x)
{
    json_object *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(keys_list(&x->task, &x->caller, result));
    return reply_json(x, 200, result);
}

enum status handle_create_key(struct exchange *x)
{
    json_object *members, *result = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(input_json(x, &members));
    TRY(keys_create(&x->task, &x->caller, members, SLICE(""), result));
    return reply_json(x, 201, result);
}

enum status handle_revoke_key(struct exchange *x)
{
    TRY(input_expect_none(x));
    TRY(keys_revoke(&x->task, &x->caller, routes_argument(x, "{id}")));
    return reply_empty(x, 204);
}

enum status handle_me(struct exchange *x)
{
    const struct settings *settings = x->task.settings;
    const struct domain *first = settings->served.first;
    json_object *me = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    json_add_str(me, "role", role_name(x->caller.role));
    json_add_text(me, "owner", x->caller.owner);
    json_add_text(me, "baseUrl", slice_head(first->prefix, first->prefix.len - 1));
    json_object *domains = json_add_array(me, "domains");
    for (const struct domain *domain = first; domain; domain = domain->next)
        if (caller_may_use_domain(&x->caller, domain->name))
            json_add_text(domains, NULL, domain->host);

    json_object *teams = json_add_array(me, "teams");
    for (struct slice rest = x->caller.teams, team; slice_next_line(&rest, &team);)
        json_add_text(teams, NULL, team);
    json_add_bool(me, "isPerson", x->caller.is_person);
    json_add_bool(me, "isConfined", x->caller.domains.len > 0);
    json_add_bool(me, "managesAccounts", caller_manages_accounts(&x->caller));
    json_add_optional_text(me, "session", x->caller.session_id);
    json_add_bool(me, "countsVisits", settings->count_visits);
    json_add_bool(me, "checksLinks", settings->check_links);
    json_add_bool(me, "knowsCountries", settings_know_countries(settings));
    return reply_json(x, 200, me);
}
