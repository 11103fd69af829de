#include "http/routes.h"

#include "base/metrics.h"

#define AS_ROW(method, path, access, lane, body_max_bytes, handler) \
    { METHOD_##method, path, ACCESS_##access, LANE_##lane, body_max_bytes, handler },
const struct route routes[] = { ROUTES(AS_ROW) };
const size_t routes_count = COUNT_OF(routes);

_Static_assert(COUNT_OF(routes) < METRICS_ROUTES_MAX, "a row for each route, and one for none");

static bool path_matches(const char *pattern, const struct request *request, struct slice *argument)
{
    size_t at = 0;

    while (at < request->path.len && pattern[at] == request->path.ptr[at] && pattern[at] != '\0' &&
           pattern[at] != '{' && pattern[at] != '*')
        at++;
    if (pattern[at] != '{' && pattern[at] != '*' && (pattern[at] != '\0' || at < request->path.len))
        return false;

    *argument = slice_skip(request->path, at);
    if (pattern[at] != '{')
        return true;

    /* A code may hold slashes, which a caller sends escaped. */
    struct slice suffix = slice_of(pattern + at);
    slice_cut(&suffix, '}');
    if (argument->len <= suffix.len || !slice_ends(*argument, suffix))
        return false;
    argument->len -= suffix.len;
    return slice_count(*argument, '/') == request->escaped_slashes;
}

enum status routes_refuse_method(struct exchange *x, unsigned allowed)
{
    struct text names = text_in(x->task.arena);

    for (enum method method = METHOD_GET; method < METHOD_OTHER; method <<= 1)
        if (allowed & method)
            text_printf(&names, "%s%s", names.len > 0 ? ", " : "", method_name(method));
    reply_header(x, "Allow", text_slice(&names));
    return error_set(x->task.error, ST_WRONG_METHOD, "the method must be one of: %s",
                     text_slice(&names).ptr);
}

enum status routes_match(struct exchange *x)
{
    unsigned allowed = 0;
    bool is_claimed = request_is_for_api(&x->request);
    const int initial = x->request.path.len > 1 ? (unsigned char)x->request.path.ptr[1] : '\0';

    for (const struct route *route = routes; route < routes + routes_count; route++) {
        const unsigned methods = route->method | (route->method == METHOD_GET ? METHOD_HEAD : 0);
        const bool takes_any = route->path[1] == '*';
        struct slice argument;

        if ((takes_any ? is_claimed : (unsigned char)route->path[1] != initial) ||
            !path_matches(route->path, &x->request, &argument))
            continue;
        if (methods & x->request.method) {
            x->route = route;
            x->argument = argument;
            return ST_OK;
        }
        allowed |= methods;
        is_claimed |= !takes_any;
    }
    return allowed != 0 ? routes_refuse_method(x, allowed)
                        : error_set(x->task.error, ST_NOT_FOUND, "there is no such route");
}
