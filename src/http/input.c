#include "http/input.h"

#include "http/browser.h"
#include "http/routes.h"
#include "links/search.h"
#include "links/short_url.h"

struct credentials input_bearer(struct exchange *x)
{
    const struct slice value = request_param(&x->request, SLICE("HTTP_AUTHORIZATION"));

    return credentials_of(CREDENTIALS_KEY, cgi_bearer_token(value));
}

struct credentials input_credentials(struct exchange *x)
{
    const struct credentials bearer = input_bearer(x);

    return bearer.kind != CREDENTIALS_NONE ? bearer : browser_credentials(x);
}

enum status input_json_items(struct exchange *x, size_t items_max, json_object **out)
{
    struct error *error = x->task.error;

    if (x->request.body.len == 0)
        return error_in(error, "body", ST_INVALID, "is empty; send JSON");
    return error_blame(error, "body",
                       json_parse(x->request.body, items_max, x->task.arena, error, out));
}

enum status input_json(struct exchange *x, json_object **out)
{
    return input_json_items(x, 1, out);
}

bool input_may_hold_rules(const struct exchange *x)
{
    const struct slice body = x->request.body;

    return x->caller.role != ROLE_ANONYMOUS && slice_find(body, SLICE("\"rules\"")) < body.len;
}

enum status input_json_links(struct exchange *x, size_t links_max, json_object **out)
{
    enum { ITEMS_PER_USUAL_LINK = 3 };

    return input_json_items(
        x,
        input_may_hold_rules(x) ? RULES_JSON_ITEMS + ITEMS_PER_USUAL_LINK * links_max : links_max,
        out);
}

static bool is_unread(const struct form *form)
{
    return !form->fields && !form->is_cut;
}

struct form input_parameters(struct exchange *x)
{
    if (is_unread(&x->query))
        form_add_encoded(&x->query, x->request.query, x->task.arena);
    return x->query;
}

/* PHP's curl sends an array of fields as a multipart body. */
struct form input_form(struct exchange *x)
{
    const struct slice body = x->request.body;

    if (is_unread(&x->form) && slice_starts(body, SLICE("--")))
        form_add_multipart(&x->form, body, x->task.arena);
    else if (is_unread(&x->form))
        form_add_encoded(&x->form, body, x->task.arena);
    return x->form;
}

struct slice input_query(struct exchange *x, const char *name)
{
    return form_value(input_parameters(x), name);
}

enum status input_expect(struct exchange *x, const char *const *known)
{
    const struct form form = input_parameters(x);
    const bool refuses_repeats = slice_starts(x->request.path, SLICE("/api/"));

    for (size_t i = 0; i < form.count; i++) {
        const struct form_field field = form.fields[i];

        if (!slice_is_among(field.name, known))
            return error_in(x->task.error, field.name.ptr, ST_INVALID, "unknown query parameter");
        if (refuses_repeats && !slice_is(field.name, SEARCH_TAG) &&
            !slice_equal(field.value, form_value(form, field.name.ptr)))
            return error_in(x->task.error, field.name.ptr, ST_INVALID,
                            "is given twice, with different values");
    }
    return form_check_whole(form, x->task.error);
}

enum status input_expect_none(struct exchange *x)
{
    return input_expect(x, (const char *const[]){ NULL });
}

enum status input_flag(struct exchange *x, const char *name, bool *out)
{
    return form_flag(input_parameters(x), name, x->task.error, out);
}

struct slice input_versions(const struct exchange *x)
{
    return request_param(&x->request, SLICE("HTTP_IF_MATCH"));
}

enum status input_link_key(struct exchange *x, struct link_key *out)
{
    out->code = routes_argument(x, "{id}");
    return error_blame(x->task.error, "domain",
                       short_url_domain(&x->task, input_query(x, "domain"), &out->domain));
}
