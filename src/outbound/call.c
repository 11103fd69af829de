#include "outbound/call.h"

#include <stdlib.h>

static const struct outbound_guard *copy_guard(const struct outbound_guard *guard,
                                               struct arena *arena)
{
    struct outbound_guard *copy = arena_new(arena, struct outbound_guard, 1);

    copy->setting = arena_copy(arena, slice_of(guard->setting)).ptr;
    for (size_t i = 0; i < guard->allowed.count; i++)
        *arena_append(arena, &copy->allowed) = guard->allowed.items[i];
    return copy;
}

static const struct url *copy_server(const struct url *server, struct arena *arena)
{
    struct url *copy = arena_new(arena, struct url, 1);

    copy->scheme = arena_copy(arena, server->scheme);
    copy->host = arena_copy(arena, server->host);
    copy->port = arena_copy(arena, server->port);
    return copy;
}

static struct outbound_request copy_request(const struct outbound_request *request,
                                            struct arena *arena)
{
    struct outbound_request copy = *request;

    copy.method = arena_copy(arena, slice_of(request->method ?: "GET")).ptr;
    copy.url = arena_copy(arena, request->url);
    copy.body = arena_copy(arena, request->body);
    copy.ca_file = arena_copy(arena, request->ca_file);
    copy.server = request->server ? copy_server(request->server, arena) : NULL;
    copy.guard = request->guard ? copy_guard(request->guard, arena) : NULL;
    copy.headers = (struct slices){ 0 };
    for (size_t i = 0; i < request->headers.count; i++)
        *arena_append(arena, &copy.headers) = arena_copy(arena, request->headers.items[i]);
    return copy;
}

static enum status parse_url(struct call *call, struct slice text, struct url *out)
{
    TRY(url_parse(text, &call->arena, &call->error, out));
    if (!slice_is(out->scheme, "http") && !slice_is(out->scheme, "https"))
        return error_set(&call->error, ST_INVALID, "must start with http:// or https://");
    return ST_OK;
}

static bool is_set(const char *variable)
{
    return slice_of(getenv(variable)).len > 0;
}

/* These are the variables that libcurl reads. It also applies no_proxy. */
static bool has_proxy(struct slice scheme)
{
    return is_set("all_proxy") || is_set("ALL_PROXY") ||
           (slice_is(scheme, "https") ? is_set("https_proxy") || is_set("HTTPS_PROXY")
                                      : is_set("http_proxy"));
}

static enum attempt_route first_route(const struct call *call)
{
    const struct outbound_request *request = &call->request;

    if (request->guard)
        return has_proxy(call->url.scheme) ? ROUTE_LOOKUP : ROUTE_DIRECT;
    return url_host_is_loopback((request->server ?: &call->url)->host) ? ROUTE_DIRECT
                                                                       : ROUTE_BY_NAME;
}

static enum status open_attempt(struct call *call, enum attempt_route route,
                                struct addresses pinned)
{
    call->attempt =
        (struct attempt){ &call->request, &call->url, &call->arena, route, .pinned = pinned };

    const enum status status = attempt_open(&call->attempt, &call->error);
    if (status != ST_OK)
        attempt_close(&call->attempt);
    return status;
}

static enum status begin(struct call *call)
{
    const struct outbound_request *request = &call->request;

    TRY(error_blame(&call->error, "url", parse_url(call, request->url, &call->url)));
    for (size_t i = 0; i < request->headers.count; i++)
        if (!slice_is_printable(request->headers.items[i]))
            return error_set(&call->error, ST_INVALID,
                             "a header for %.*s holds a control character",
                             SLICE_BRIEF(call->url.host));
    return open_attempt(call, first_route(call), (struct addresses){ 0 });
}

void call_begin(struct call *call, const struct outbound_request *request)
{
    call->request = copy_request(request, &call->arena);
    call->status = begin(call);
}

/* The addresses that are left to pin after an attempt that failed. */
static struct addresses untried_addresses(const struct attempt *attempt)
{
    if (attempt->route == ROUTE_LOOKUP)
        return attempt->allowed;
    if (attempt->route == ROUTE_PINNED && !attempt->was_sent)
        return (struct addresses){ attempt->pinned.items + 1, attempt->pinned.count - 1 };
    return (struct addresses){ 0 };
}

/* Passes status on if there is no other way. */
static enum status try_another_way(struct call *call, enum status status)
{
    const struct attempt *failed = &call->attempt;
    const struct addresses untried = untried_addresses(failed);

    if (failed->route == ROUTE_DIRECT && failed->met_refused_connection)
        return open_attempt(call, ROUTE_FRESH, untried);
    return untried.count > 0 ? open_attempt(call, ROUTE_PINNED, untried) : status;
}

void call_continue(struct call *call, CURLcode outcome)
{
    call->status = attempt_result(&call->attempt, outcome, &call->error, &call->reply);
    call->proxy_fault = attempt_proxy_fault(&call->attempt, outcome);
    attempt_close(&call->attempt);
    if (call->status != ST_OK)
        call->status = try_another_way(call, call->status);
    if (call->status == ST_OK)
        call->error = (struct error){ 0 };
}

void call_free(struct call *call)
{
    attempt_close(&call->attempt);
    arena_free(&call->arena);
}
