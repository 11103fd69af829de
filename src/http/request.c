#include "http/request.h"

#include <string.h>

#include "base/text.h"
#include "url/url.h"
#include "visitor/classify.h"

static const char *const method_names[] = { "GET",   "HEAD",   "POST",   "PUT",
                                            "PATCH", "DELETE", "OPTIONS" };

const char *method_name(enum method method)
{
    return method == METHOD_OTHER ? NULL : method_names[__builtin_ctz(method)];
}

static enum method method_of(struct slice name)
{
    size_t bit = 0;

    while (bit < COUNT_OF(method_names) && !slice_is(name, method_names[bit]))
        bit++;
    return 1 << bit;
}

struct slice request_param(const struct request *request, struct slice name)
{
    for (size_t i = 0; i < request->param_count; i++)
        if (slice_equal(request->params[i].name, name))
            return request->params[i].value;
    return SLICE("");
}

static struct slice joined_param(const struct request *request, struct slice name,
                                 struct arena *arena)
{
    return cgi_joined(request->params, request->param_count, name, arena);
}

static size_t count_escaped_slashes(struct slice path)
{
    size_t count = 0;

    while (slice_has(path, '%')) {
        slice_cut(&path, '%');
        count += slice_equal_nocase(slice_head(path, 2), SLICE("2f"));
    }
    return count;
}

static void read_uri(struct request *request, const struct task *task, struct slice uri)
{
    request->sent_path = url_split_target(uri, &request->query);
    request->escaped_slashes = count_escaped_slashes(request->sent_path);
    request->full_path = url_clean_path(request->sent_path, task->arena);
    request->path = url_path_below(request->full_path, task->settings->served.base_path);
}

void request_read(struct request *request, const struct task *task)
{
    const struct settings *settings = task->settings;

    request->method_name = request_param(request, SLICE("REQUEST_METHOD"));
    request->method = method_of(request->method_name);
    read_uri(request, task, request_param(request, SLICE("REQUEST_URI")));

    request->host = request_param(request, SLICE("HTTP_HOST"));
    /* Apache passes none for an HTTP/1.0 request that names its host only in an absolute URI. */
    if (request->host.len == 0)
        request->host = request_param(request, SLICE("SERVER_NAME"));
    request->user_agent = request_param(request, SLICE("HTTP_USER_AGENT"));
    request->referrer = request_param(request, SLICE("HTTP_REFERER"));

    if (settings->served.first->next)
        request->domain = domains_answering(&settings->served, request->host);
    if (!request->domain)
        request->domain = settings->served.first;

    request->forwarded_for = joined_param(request, settings->client_address_header, task->arena);
    if (!address_parse(request_param(request, SLICE("REMOTE_ADDR")), &request->peer))
        request->peer = (struct address){ 0 };
    request->client =
        address_of_client(request->peer, request->forwarded_for, settings->trusted_proxies);
}

bool request_become_relayed(struct request *request, const struct task *task, struct slice method,
                            struct slice host, struct slice target)
{
    struct address peer;

    if (!address_of_last_hop(joined_param(request, SLICE("HTTP_X_FORWARDED_FOR"), task->arena),
                             &peer))
        return false;
    request->is_relayed = true;
    request->method_name = method;
    request->method = method_of(method);
    request->host = host;
    read_uri(request, task, target);
    request->peer = peer;
    request->client =
        address_of_client(peer, request->forwarded_for, task->settings->trusted_proxies);
    return true;
}

/* The standard header, then those of older Chrome, Safari and Firefox. */
bool request_is_prefetch(const struct request *request)
{
    static const struct slice names[] = { SLICE("HTTP_SEC_PURPOSE"), SLICE("HTTP_PURPOSE"),
                                          SLICE("HTTP_X_PURPOSE"), SLICE("HTTP_X_MOZ") };

    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct slice purpose = slice_until(request_param(request, names[i]), ";, ");

        if (purpose.len > 0 && (slice_equal_nocase(purpose, SLICE("prefetch")) ||
                                slice_equal_nocase(purpose, SLICE("preview"))))
            return true;
    }
    return slice_ends(request->user_agent, SLICE(CHECKER_AGENT_END));
}

bool request_accepts_html(const struct request *request)
{
    struct slice accepted = request_param(request, SLICE("HTTP_ACCEPT"));

    return memmem(accepted.ptr, accepted.len, "text/html", strlen("text/html")) != NULL;
}
