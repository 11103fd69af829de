#include "transfer/probe/old_service.h"

#include <sys/param.h>

#include "outbound/client.h"
#include "url/url.h"

enum { ATTEMPTS_MAX = 6, FAILURES_IN_A_ROW_MAX = 10, HOSTS_KEPT = 64, PAUSE_MAX_S = 300 };

#define TIMEOUT_NS (15 * NS_PER_S)
#define INTERVAL_MAX_NS (10 * NS_PER_S)
#define UNKNOWN_CODE "runnel0has0no0such0link"

/* How a host answers a code that it does not have. */
struct unknown {
    struct hash host;
    struct error failure; /* Its detail is empty if the host answered. */
    int status;
    size_t start_bytes; /* Of the location, up to its query or to the code, if it repeats that. */
    bool repeats_code;
    struct hash start;
};

struct old_service {
    struct url url;
    int64_t shortest_interval_ns, interval_ns, next_ns;
    bool has_answered;
    int failures_in_a_row;
    size_t host_count; /* The last HOSTS_KEPT are remembered. */
    struct unknown hosts[HOSTS_KEPT];
};

enum status old_service_open(struct task *task, struct slice url, int64_t requests_per_s,
                             struct old_service **out)
{
    struct old_service *service = *out = arena_new(task->arena, struct old_service, 1);

    TRY(url_parse_http(url, task->arena, task->error, &service->url));
    while (slice_ends(service->url.path, SLICE("/")))
        service->url.path.len--;
    service->shortest_interval_ns = service->interval_ns = NS_PER_S / requests_per_s;
    return ST_OK;
}

static enum status send_once(struct task *task, struct old_service *service,
                             struct question question, struct outbound_reply *out)
{
    const struct url *url = &service->url;
    struct slice agent = text_format(task->arena, "User-Agent: %s", question.user_agent);

    clock_sleep(MAX(service->next_ns - clock_ns(), 0));
    service->next_ns = clock_ns() + service->interval_ns;
    return outbound_call(
        task,
        &(struct outbound_request){
            .method = "HEAD",
            .url = text_format(task->arena, "%.*s://%.*s%.*s%.*s", SLICE_ARG(url->scheme),
                               SLICE_ARG(question.host),
                               SLICE_ARG(url->path.len > 0 ? url->path : question.base_path),
                               SLICE_ARG(question.rest)),
            .server = url,
            .headers = { &agent, 1 },
            .deadline_ns = clock_ns() + TIMEOUT_NS,
        },
        out);
}

/* Halves the rate, and pauses for as long as the reply asks, or else twice as long each time. */
static void back_off(struct old_service *service, struct outbound_reply reply, int attempt)
{
    int64_t pause_s;

    if (!slice_to_int(reply.retry_after, &pause_s) || pause_s < 0)
        pause_s = INT64_C(1) << attempt;
    service->interval_ns = MIN(2 * service->interval_ns, INTERVAL_MAX_NS);
    service->next_ns = clock_ns() + MAX(MIN(pause_s, PAUSE_MAX_S) * NS_PER_S, service->interval_ns);
}

/* ST_NOT_FOUND if there is no reply, or it is a server's error. nginx's limiter answers 503. */
static enum status send_patiently(struct task *task, struct old_service *service,
                                  struct question question, struct outbound_reply *out)
{
    for (int attempt = 0; attempt < ATTEMPTS_MAX; attempt++) {
        if (send_once(task, service, question, out) != ST_OK)
            return ST_NOT_FOUND;
        if (out->status == 429 || out->status == 503) {
            back_off(service, *out, attempt);
            continue;
        }
        service->interval_ns -= (service->interval_ns - service->shortest_interval_ns) / 64;
        return out->status < 500
                   ? ST_OK
                   : error_set(task->error, ST_NOT_FOUND, "it answers %d", out->status);
    }
    return error_set(task->error, ST_UNAVAILABLE,
                     "the old service has answered %d %d times in a row: if it limits requests, "
                     "lower --rate",
                     out->status, ATTEMPTS_MAX);
}

static bool is_redirect(struct outbound_reply reply)
{
    return reply.status / 100 == 3 && reply.location.len > 0;
}

static bool says_not_found(int status)
{
    return status == 404 || status == 410;
}

/* Whether it only sends visitors to the same link at another address of its own, such as HTTPS. */
static bool moves_everything(struct outbound_reply reply, struct slice host)
{
    const struct slice theirs = url_host_of(reply.location), name = slice_until(host, ":");

    return slice_ends(reply.location, SLICE("/" UNKNOWN_CODE)) && theirs.len > 0 &&
           (slice_equal_nocase(theirs, name) || (slice_starts(theirs, SLICE("www.")) &&
                                                 slice_equal_nocase(slice_skip(theirs, 4), name)));
}

static enum status learn(struct task *task, struct old_service *service, struct question question,
                         struct unknown *out)
{
    struct outbound_reply reply;

    question.rest = SLICE("/" UNKNOWN_CODE);
    TRY(send_patiently(task, service, question, &reply));
    if (moves_everything(reply, question.host))
        return error_set(task->error, ST_NOT_FOUND,
                         "it sends any code on, as to %.*s: give the address that serves the links",
                         SLICE_BRIEF(reply.location));
    if (!is_redirect(reply) && !says_not_found(reply.status) && reply.status != 200)
        return error_set(task->error, ST_NOT_FOUND,
                         "it answers %d to a HEAD request for an unknown code on %.*s",
                         reply.status, SLICE_BRIEF(question.host));

    const struct slice page = slice_until(reply.location, "?");
    out->status = reply.status;
    out->start_bytes = slice_find(page, SLICE(UNKNOWN_CODE));
    out->repeats_code = out->start_bytes < page.len;
    out->start = hash_digest(slice_head(page, out->start_bytes));
    return ST_OK;
}

static bool hashes_equal(struct hash a, struct hash b)
{
    return a.low == b.low && a.high == b.high;
}

static enum status find_host(struct task *task, struct old_service *service,
                             struct question question, const struct unknown **out)
{
    const struct hash host = hash_digest(question.host);

    for (*out = service->hosts; *out < service->hosts + MIN(service->host_count, HOSTS_KEPT);
         ++*out)
        if (hashes_equal((*out)->host, host))
            return ST_OK;

    struct unknown *unknown = &service->hosts[service->host_count++ % HOSTS_KEPT];
    *unknown = (struct unknown){ .host = host };
    *out = unknown;

    const enum status status = learn(task, service, question, unknown);
    if (status == ST_NOT_FOUND && !service->has_answered)
        return error_set(task->error, ST_UNAVAILABLE, "the old service cannot be asked: %s",
                         task->error->detail);
    service->has_answered = true;
    if (status == ST_NOT_FOUND)
        unknown->failure = *task->error;
    return status == ST_NOT_FOUND ? ST_OK : status;
}

static bool is_as_unknown(const struct unknown *unknown, struct outbound_reply reply)
{
    const struct slice page = slice_until(reply.location, "?");

    return reply.status == unknown->status &&
           hashes_equal(
               unknown->start,
               hash_digest(unknown->repeats_code ? slice_head(page, unknown->start_bytes) : page));
}

/* A redirect to a bare path, such as Kutt's /banned, stays with the service. */
static enum answer_kind kind_of(const struct unknown *unknown, struct outbound_reply reply)
{
    if (says_not_found(reply.status))
        return ANSWER_NONE;
    if (is_as_unknown(unknown, reply))
        return is_redirect(reply) ? ANSWER_NONE : ANSWER_VAGUE;
    if (!is_redirect(reply))
        return ANSWER_PAGE;
    return slice_starts(reply.location, SLICE("/")) ? ANSWER_VAGUE : ANSWER_REDIRECT;
}

enum status old_service_ask(struct task *task, struct old_service *service,
                            struct question question, struct answer *out)
{
    const struct unknown *unknown;
    struct outbound_reply reply;

    TRY(find_host(task, service, question, &unknown));
    if (unknown->failure.detail[0])
        return error_set(task->error, ST_NOT_FOUND, "%s", unknown->failure.detail);

    const enum status status = send_patiently(task, service, question, &reply);
    service->failures_in_a_row = status == ST_NOT_FOUND ? service->failures_in_a_row + 1 : 0;
    if (service->failures_in_a_row == FAILURES_IN_A_ROW_MAX)
        return error_set(task->error, ST_UNAVAILABLE,
                         "the old service has failed %d times in a row: %s", FAILURES_IN_A_ROW_MAX,
                         task->error->detail);
    TRY(status);
    *out = (struct answer){ kind_of(unknown, reply), reply.status,
                            is_redirect(reply) ? reply.location : SLICE("") };
    return ST_OK;
}
