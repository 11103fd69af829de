#include "outbound/attempt.h"

#include <netinet/in.h>
#include <sys/param.h>

#include "base/clock.h"
#include "outbound/library.h"

/* clang-format off */
#define FUNCTIONS(X)                                                          \
    X(curl_, easy_init)    X(curl_, easy_setopt)    X(curl_, easy_getinfo)    \
    X(curl_, easy_header)  X(curl_, easy_strerror)  X(curl_, easy_cleanup)    \
    X(curl_, slist_append) X(curl_, slist_free_all)
/* clang-format on */

LIBRARY(curl, "libcurl.so.4", FUNCTIONS, NULL);

/* An option that libcurl refuses may be a limit, so the attempt is then not made. */
#define SET(attempt, option, value) \
    ((attempt)->setup =             \
         (attempt)->setup ?: curl.easy_setopt((attempt)->handle, CURLOPT_##option, value))

/* An address of another family is unknown, and so special. */
static struct address address_of_socket(const struct curl_sockaddr *peer)
{
    const char *bytes = (const char *)peer + offsetof(struct curl_sockaddr, addr);
    struct address address = { 0 };

    if (peer->family == AF_INET)
        return address_of_v4(bytes + offsetof(struct sockaddr_in, sin_addr));
    if (peer->family == AF_INET6)
        memcpy(&address, bytes + offsetof(struct sockaddr_in6, sin6_addr), sizeof address);
    return address;
}

/* After a refusal, libcurl goes on to the host's next address. */
static curl_socket_t open_guarded_socket(void *context, curlsocktype purpose,
                                         struct curl_sockaddr *peer)
{
    struct attempt *attempt = context;
    const struct address address = address_of_socket(peer);
    const bool is_allowed = guard_allows(attempt->request->guard, address);
    struct addresses *list = is_allowed ? &attempt->allowed : &attempt->refused;

    *arena_append(attempt->arena, list) = address;
    if (!is_allowed || attempt->route == ROUTE_LOOKUP)
        return CURL_SOCKET_BAD;
    return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

/* A kept connection may have been opened under another guard, or none. Pinned attempts need no
 * check here, since libcurl reuses only a connection that was pinned to the same address. */
static int check_connection(void *context, char *peer, char *local, int peer_port, int local_port)
{
    struct attempt *attempt = context;
    const struct outbound_guard *guard = attempt->request->guard;
    struct address address;

    attempt->met_refused_connection =
        guard && attempt->route != ROUTE_PINNED &&
        !(address_parse(slice_of(peer), &address) && guard_allows(guard, address));
    if (attempt->met_refused_connection)
        return CURL_PREREQFUNC_ABORT;
    attempt->was_sent = true;
    return CURL_PREREQFUNC_OK;
}

static size_t take_header(char *line, size_t size, size_t count, void *context)
{
    struct attempt *attempt = context;
    long status = 0;

    attempt->header_bytes += count;
    if (attempt->header_bytes > OUTBOUND_HEADERS_MAX_BYTES)
        return CURL_WRITEFUNC_ERROR;
    curl.easy_getinfo(attempt->handle, CURLINFO_RESPONSE_CODE, &status);
    if (status >= 200 && count > 0 && (line[0] == '\r' || line[0] == '\n'))
        attempt->status = (int)status;
    return count;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    struct attempt *attempt = context;
    const size_t room = attempt->request->reply_max_bytes - attempt->body.len;

    text_add(&attempt->body, (struct slice){ bytes, MIN(count, room) });
    attempt->is_body_too_large |= count > room;
    return count;
}

static struct slice port_of(const struct attempt *attempt)
{
    const struct url *url = attempt->request->server ?: attempt->url;

    return url->port.len > 0 ? url->port : slice_of(slice_is(url->scheme, "https") ? "443" : "80");
}

/* libcurl does not say whether it uses a proxy. Both families have their port in the same place. */
static curl_socket_t open_pinned_socket(void *context, curlsocktype purpose,
                                        struct curl_sockaddr *peer)
{
    struct attempt *attempt = context;
    const struct network pinned = { attempt->pinned.items[0], 128 };
    in_port_t port;

    memcpy(&port, (const char *)&peer->addr + offsetof(struct sockaddr_in, sin_port), sizeof port);
    attempt->has_skipped_proxy =
        network_contains(pinned, address_of_socket(peer)) &&
        slice_equal(port_of(attempt), text_format(attempt->arena, "%d", ntohs(port)));
    return socket(peer->family, peer->socktype | SOCK_CLOEXEC, peer->protocol);
}

static void connect_to(struct attempt *attempt, struct slice host)
{
    const struct slice port = port_of(attempt);

    attempt->connect_to = curl.slist_append(
        NULL, text_format(attempt->arena, "::%.*s:%.*s", SLICE_ARG(host), SLICE_ARG(port)).ptr);
    INSIST(attempt->connect_to != NULL);
    SET(attempt, CONNECT_TO, attempt->connect_to);
}

/* Whether or not no_proxy names the host, the only addresses are this one and the proxy's. */
static void pin_address(struct attempt *attempt, int64_t left_ms)
{
    const struct address address = attempt->pinned.items[0];

    connect_to(attempt, text_format(attempt->arena, address_is_v4(address) ? "%s" : "[%s]",
                                    address_format(address).text));
    SET(attempt, HTTPPROXYTUNNEL, 1L);
    SET(attempt, OPENSOCKETFUNCTION, open_pinned_socket);
    SET(attempt, OPENSOCKETDATA, attempt);
    if (attempt->pinned.count > 1)
        SET(attempt, CONNECTTIMEOUT_MS, (long)(left_ms / 2 + 1));
}

static void set_route(struct attempt *attempt, int64_t left_ms)
{
    const struct outbound_request *request = attempt->request;
    const enum attempt_route route = attempt->route;

    SET(attempt, URL, attempt->url->text.ptr);
    SET(attempt, PROTOCOLS_STR, "http,https");
    SET(attempt, PREREQFUNCTION, check_connection);
    SET(attempt, PREREQDATA, attempt);
    if (route == ROUTE_PINNED) {
        pin_address(attempt, left_ms);
        return;
    }
    if (request->server)
        connect_to(attempt, request->server->host);
    if (route != ROUTE_BY_NAME)
        SET(attempt, PROXY, "");
    SET(attempt, FRESH_CONNECT, (long)(route == ROUTE_FRESH || route == ROUTE_LOOKUP));
    if (request->guard) {
        SET(attempt, OPENSOCKETFUNCTION, open_guarded_socket);
        SET(attempt, OPENSOCKETDATA, attempt);
    }
}

static void set_authorities(struct attempt *attempt)
{
    const struct outbound_request *request = attempt->request;

    if (request->ca_file.len > 0)
        SET(attempt, CAINFO, arena_copy(attempt->arena, request->ca_file).ptr);

    /* Guarded requests are many. Unless the system's bundle is the only source of authorities,
     * libcurl parses it anew for each connection. */
    if (request->ca_file.len > 0 || request->guard)
        SET(attempt, CAPATH, (const char *)NULL);
}

static void add_header(struct attempt *attempt, struct slice header)
{
    attempt->headers = curl.slist_append(attempt->headers, arena_copy(attempt->arena, header).ptr);
    INSIST(attempt->headers != NULL);
}

static void set_message(struct attempt *attempt)
{
    const struct outbound_request *request = attempt->request;
    const char *method = request->method ?: "GET";
    const bool is_post = strcmp(method, "POST") == 0;

    if (is_post || request->body.len > 0) {
        SET(attempt, POSTFIELDSIZE_LARGE, (curl_off_t)request->body.len);
        SET(attempt, POSTFIELDS, request->body.ptr ?: "");
    }
    if (strcmp(method, "HEAD") == 0)
        SET(attempt, NOBODY, 1L);
    else if (!is_post)
        SET(attempt, CUSTOMREQUEST, method);
    add_header(attempt, SLICE("Expect:")); /* Or libcurl would ask before it sends a long body. */
    for (size_t i = 0; i < request->headers.count; i++)
        add_header(attempt, request->headers.items[i]);
    SET(attempt, HTTPHEADER, attempt->headers);
    SET(attempt, USERAGENT, "Runnel/" PACKAGE_VERSION);
}

static void set_limits(struct attempt *attempt, int64_t left_ms)
{
    SET(attempt, TIMEOUT_MS, (long)left_ms);
    SET(attempt, NOSIGNAL, 1L);
    SET(attempt, QUICK_EXIT, 1L); /* Or it would wait for a name server beyond the deadline. */
    SET(attempt, SUPPRESS_CONNECT_HEADERS, 1L);
    SET(attempt, HEADERFUNCTION, take_header);
    SET(attempt, HEADERDATA, attempt);
    SET(attempt, WRITEFUNCTION, take_body);
    SET(attempt, WRITEDATA, attempt);
}

static enum status fail(const struct attempt *attempt, CURLcode outcome, struct error *error)
{
    return error_set(error, ST_UNAVAILABLE, "%.*s: %s", SLICE_BRIEF(attempt->url->host),
                     attempt->cause[0] != '\0' ? attempt->cause : curl.easy_strerror(outcome));
}

enum status attempt_open(struct attempt *attempt, struct error *error)
{
    TRY(library_load(&curl_library, error));

    const int64_t left_ms = (attempt->request->deadline_ns - clock_ns()) / NS_PER_MS;
    if (left_ms <= 0)
        return error_set(error, ST_UNAVAILABLE, "%.*s: the time ran out before its turn",
                         SLICE_BRIEF(attempt->url->host));
    attempt->body = text_in(attempt->arena);
    attempt->handle = curl.easy_init();
    INSIST(attempt->handle != NULL);
    SET(attempt, ERRORBUFFER, attempt->cause);
    set_route(attempt, left_ms);
    set_authorities(attempt);
    set_message(attempt);
    set_limits(attempt, left_ms);
    return attempt->setup == CURLE_OK ? ST_OK : fail(attempt, attempt->setup, error);
}

static struct slice reply_header(const struct attempt *attempt, const char *name)
{
    struct curl_header *header;

    return curl.easy_header(attempt->handle, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? slice_trim(slice_of(header->value))
               : SLICE("");
}

static bool is_redirect(const struct attempt *attempt)
{
    const int status = attempt->status;

    return ((status >= 301 && status <= 303) || status == 307 || status == 308) &&
           reply_header(attempt, "Location").len > 0;
}

static bool has_enough(const struct attempt *attempt)
{
    const struct outbound_request *request = attempt->request;

    return request->truncates_body && attempt->status != 0 &&
           attempt->body.len == request->reply_max_bytes;
}

bool attempt_should_stop(const struct attempt *attempt)
{
    const atomic_bool *is_unwanted = attempt->request->is_unwanted;

    return (is_unwanted && *is_unwanted) || attempt->is_body_too_large || has_enough(attempt);
}

static enum status check_outcome(const struct attempt *attempt, CURLcode outcome,
                                 struct error *error)
{
    const struct outbound_request *request = attempt->request;
    const struct slice host = attempt->url->host;

    if (attempt->refused.count > 0 && attempt->allowed.count == 0)
        return error_set(error, ST_FORBIDDEN, "%.*s: %s is not a public address, and not in %s",
                         SLICE_BRIEF(host), address_format(attempt->refused.items[0]).text,
                         request->guard->setting);
    if (attempt->header_bytes > OUTBOUND_HEADERS_MAX_BYTES)
        return error_set(error, ST_TOO_LARGE, "%.*s: the reply's headers have over %d bytes",
                         SLICE_BRIEF(host), OUTBOUND_HEADERS_MAX_BYTES);
    if (request->truncates_body && attempt->status != 0)
        return ST_OK;
    if (attempt->is_body_too_large)
        return error_set(error, ST_TOO_LARGE, "%.*s: the reply has over %zu bytes",
                         SLICE_BRIEF(host), request->reply_max_bytes);
    return outcome == CURLE_OK ? ST_OK : fail(attempt, outcome, error);
}

enum status attempt_result(struct attempt *attempt, CURLcode outcome, struct error *error,
                           struct outbound_reply *out)
{
    struct arena *arena = attempt->arena;
    long status = 0;

    TRY(check_outcome(attempt, outcome, error));
    curl.easy_getinfo(attempt->handle, CURLINFO_RESPONSE_CODE, &status);
    *out = (struct outbound_reply){
        .status = (int)status,
        .body = text_slice(&attempt->body),
        .content_type = arena_copy(arena, reply_header(attempt, "Content-Type")),
        .location = arena_copy(arena, reply_header(attempt, "Location")),
        .retry_after = arena_copy(arena, reply_header(attempt, "Retry-After")),
    };
    if (is_redirect(attempt))
        out->redirect_url = url_resolve(attempt->url, out->location, arena);
    return ST_OK;
}

/* A proxy that cannot reach the server answers 500 or more. */
enum proxy_fault attempt_proxy_fault(const struct attempt *attempt, CURLcode outcome)
{
    long status = 0;

    if (attempt->route != ROUTE_PINNED || attempt->has_skipped_proxy)
        return PROXY_NO_FAULT;
    curl.easy_getinfo(attempt->handle, CURLINFO_HTTP_CONNECTCODE, &status);
    if (status == 0 && (outcome == CURLE_COULDNT_RESOLVE_PROXY || outcome == CURLE_COULDNT_CONNECT))
        return PROXY_UNREACHABLE;
    return status >= 300 && status < 500 ? PROXY_REFUSES : PROXY_NO_FAULT;
}

void attempt_close(struct attempt *attempt)
{
    if (!attempt->handle)
        return;
    curl.easy_cleanup(attempt->handle);
    curl.slist_free_all(attempt->headers);
    curl.slist_free_all(attempt->connect_to);
    attempt->handle = NULL;
}
