#include "http/problem.h"

#include "http/page.h"

struct problem {
    int status;
    const char *code;          /* Stable: programs test it. */
    const char *heading, *why; /* For a visitor. A NULL why is the error's own detail. */
};

static struct problem problem_of(enum status status)
{
    switch (status) {
    case ST_INVALID:
        return (struct problem){ 400, "REQ-001", "That did not work", NULL };
    case ST_WRONG_METHOD:
        return (struct problem){ 405, "REQ-002", "That did not work", NULL };
    case ST_TOO_LARGE:
        return (struct problem){ 413, "REQ-003", "That is too large", NULL };
    case ST_UNAUTHORIZED:
        return (struct problem){ 401, "AUT-001", "A key is needed", "This page is not public." };
    case ST_FORBIDDEN:
        return (struct problem){ 403, "AUT-002", "Not allowed", NULL };
    case ST_NOT_FOUND:
        return (struct problem){ 404, "RES-001", "Link not found",
                                 "This link does not exist, or is no longer available." };
    case ST_CONFLICT:
        return (struct problem){ 409, "RES-002", "That did not work", NULL };
    case ST_STALE:
        return (struct problem){ 412, "RES-003", "That did not work", NULL };
    case ST_GONE:
        return (struct problem){ 410, "RES-004", "That did not work", NULL };
    case ST_LIMITED:
        return (struct problem){ 429, "RAT-001", "Too many requests",
                                 "Please wait a little, then try again." };
    case ST_UNAVAILABLE:
    case ST_OK:
        break;
    }
    return (struct problem){ 503, "SRV-001", "Temporarily unavailable",
                             "Please try again in a moment." };
}

int problem_status(enum status status)
{
    return problem_of(status).status;
}

/* The cause of an outage names servers, and is for the log. */
const char *problem_detail(enum status status, const struct error *error)
{
    return status == ST_UNAVAILABLE ? "the service cannot answer just now; try again shortly"
                                    : error->detail;
}

/* By hand rather than through json-c, since a flood of refusals must cost no more than redirects.
 * An error's text has no control characters. */
static inline void add_member(struct text *json, const char *name, const char *value)
{
    text_str(json, ",\"");
    text_str(json, name);
    text_str(json, "\":\"");
    for (size_t plain; value[plain = strcspn(value, "\"\\")] != '\0'; value += plain + 1) {
        text_add(json, (struct slice){ value, plain });
        text_add(json, (struct slice){ (char[]){ '\\', value[plain] }, 2 });
    }
    text_str(json, value);
    text_char(json, '"');
}

static struct slice problem_json(enum status status, const struct error *error, struct arena *arena)
{
    const struct problem problem = problem_of(status);
    struct text json = text_in(arena);

    text_str(&json, "{\"type\":\"about:blank\",\"status\":");
    text_int(&json, problem.status);
    add_member(&json, "title", reply_reason(problem.status));
    add_member(&json, "code", problem.code);
    add_member(&json, "detail", problem_detail(status, error));
    if (error->field[0] != '\0')
        add_member(&json, "field", error->field);
    text_str(&json, "}\n");
    return text_slice(&json);
}

void problem_add(struct exchange *x, enum status status, const struct error *error,
                 json_object *object)
{
    json_add_int(object, "status", problem_status(status));
    json_object_object_add(object, "error",
                           json_tokener_parse(problem_json(status, error, x->task.arena).ptr));
}

static void add_headers(struct exchange *x, enum status status)
{
    if (status == ST_UNAUTHORIZED)
        reply_header(x, "WWW-Authenticate", SLICE("Bearer"));
    if (status == ST_UNAVAILABLE)
        reply_header(x, "Retry-After", SLICE("1"));
}

void problem_reply(struct exchange *x, enum status status)
{
    add_headers(x, status);
    reply_bytes(x, problem_status(status), "application/problem+json",
                problem_json(status, x->task.error, x->task.arena));
}

void problem_reply_or_page(struct exchange *x, enum status status)
{
    const struct problem problem = problem_of(status);

    if (!request_accepts_html(&x->request))
        return problem_reply(x, status);
    add_headers(x, status);
    page_reply_text(x, problem.status, problem.heading, problem.why ?: x->task.error->detail);
}
