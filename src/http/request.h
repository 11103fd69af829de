/* request.h: what the web server said of a request. Everything lives in the request's arena. */
#pragma once

#include "base/cgi.h"
#include "base/task.h"
#include "config/settings.h"

enum method {
    METHOD_GET = 1 << 0,
    METHOD_HEAD = 1 << 1,
    METHOD_POST = 1 << 2,
    METHOD_PUT = 1 << 3,
    METHOD_PATCH = 1 << 4,
    METHOD_DELETE = 1 << 5,
    METHOD_OPTIONS = 1 << 6,
    METHOD_OTHER = 1 << 7,
};

/* Of any route, and of those outside the slow lane. A body between the two is copied only when its
 * request reaches that lane, and so has shown its key. */
enum { BODY_MAX_BYTES = 8 << 20, BODY_USUAL_MAX_BYTES = 64 << 10 };

struct request {
    /* From FastCGI. */
    struct param *params;
    size_t param_count;
    struct slice body; /* Empty for as long as it has not been copied. */
    size_t body_bytes;
    size_t held_bytes; /* Of the parameters and the body. */
    bool is_authorizer;

    /* From request_read. */
    enum method method;
    struct slice method_name;
    struct slice host;      /* The Host header as sent: never echo it. */
    struct slice sent_path; /* Not decoded. */
    struct slice full_path; /* Cleaned: see url_clean_path. */
    struct slice path;      /* The part of it below base_url; empty if it lies outside. */
    size_t escaped_slashes; /* How many of its slashes were sent as %2F. */
    struct slice query;     /* As sent, without the question mark. */
    struct slice user_agent, referrer;
    struct slice forwarded_for;  /* Of client_address_header, even if the peer is not trusted. */
    struct address peer, client; /* They differ behind a trusted proxy. */
    bool is_relayed;             /* See request_become_relayed. */
    const struct domain *domain; /* The default one for a host that is not served. */
};

void request_read(struct request *request, const struct task *task);

/* Turns a proxy's question into the request that it is about, which has the same headers. Its peer
 * is the last address in X-Forwarded-For. False, and no change, if there is none. */
MUST_CHECK bool request_become_relayed(struct request *request, const struct task *task,
                                       struct slice method, struct slice host, struct slice target);

/* By CGI name, such as HTTP_ORIGIN. Empty if it is absent. */
struct slice request_param(const struct request *request, struct slice name);

/* Whether a browser asks ahead of a click that may never come, or a Runnel's link checker asks. */
bool request_is_prefetch(const struct request *request);

bool request_accepts_html(const struct request *request);

/* NULL for METHOD_OTHER. */
const char *method_name(enum method method);
