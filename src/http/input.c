#include "http/input.h"

#include "base/url.h"
#include "links/fields.h"
#include "links/short_url.h"

enum status input_json_batch(struct exchange *x, size_t items_max, json_object **out)
{
    struct error *error = x->task.error;

    if (x->request.body.len == 0)
        return error_in(error, "body", ST_INVALID, "is empty; send JSON");
    return error_blame(error, "body",
                       json_parse(x->request.body, items_max, x->task.arena, error, out));
}

enum status input_json(struct exchange *x, json_object **out)
{
    return input_json_batch(x, 1, out);
}

struct slice input_query(struct exchange *x, const char *name)
{
    struct slice value;

    return url_form_value(x->request.query, name, x->task.arena, &value) ? value : SLICE("");
}

enum status input_expect(struct exchange *x, const char *const *known)
{
    for (struct slice rest = x->request.query, pair; slice_next_item(&rest, '&', &pair);) {
        const char *const *name = known;
        struct slice value;

        while (*name && !url_form_value(pair, *name, x->task.arena, &value))
            name++;
        if (!*name)
            return error_in(x->task.error, arena_copy(x->task.arena, slice_cut(&pair, '=')).ptr,
                            ST_INVALID, "unknown query parameter");
    }
    return ST_OK;
}

enum status input_flag(struct exchange *x, const char *name, bool *out)
{
    struct slice value = input_query(x, name);

    if (value.len > 0 && !slice_is(value, "true") && !slice_is(value, "false"))
        return error_in(x->task.error, name, ST_INVALID, "must be true or false");
    *out = slice_is(value, "true");
    return ST_OK;
}

enum status input_link_key(struct exchange *x, struct link_key *out)
{
    out->code = x->argument;
    return error_blame(x->task.error, "domain",
                       short_url_domain(&x->task, input_query(x, "domain"), &out->domain));
}
