#include "webhooks/attempt.h"

#include <inttypes.h>

#include "config/settings.h"
#include "webhooks/backoff.h"
#include "webhooks/signature.h"

/* Enough to keep the connection after most replies. */
enum { REPLY_MAX_BYTES = 4096 };

static struct outbound_guard guard_of(const struct task *task)
{
    return (struct outbound_guard){ task->settings->webhook_networks, "webhook_networks" };
}

enum status attempt_check_url(struct task *task, struct slice raw, struct url *out)
{
    const struct outbound_guard guard = guard_of(task);
    struct address address;

    TRY(url_parse(raw, task->arena, task->error, out));

    const struct slice bare =
        slice_until(slice_skip(out->host, slice_starts(out->host, SLICE("["))), "]");
    if (address_parse(bare, &address) && !guard_allows(&guard, address))
        return error_set(task->error, ST_INVALID,
                         "%s is a private or special address, which the setting %s does not list",
                         address_format(address).text, guard.setting);
    return ST_OK;
}

void attempt_start(const struct task *task, struct outbound_pool *pool,
                   const struct webhook *webhook, struct message *message, void *tag)
{
    const struct outbound_guard guard = guard_of(task);
    const int64_t unix_s = task->now.unix_ms / MS_PER_S;
    struct arena arena = { 0 };
    struct slice headers[] = {
        SLICE("Content-Type: application/json"),
        text_format(&arena, "webhook-id: %s", message->id.ptr),
        text_format(&arena, "webhook-timestamp: %" PRId64, unix_s),
        text_format(&arena, "webhook-signature: %s",
                    signature_of(webhook->secret, message->id, unix_s, message->body, &arena).ptr),
    };
    const struct outbound_request request = {
        .method = "POST",
        .url = webhook->url,
        .headers = { headers, COUNT_OF(headers) },
        .body = message->body,
        .guard = &guard,
        .deadline_ns = task->now.ns + task->settings->webhook_timeout * NS_PER_MS,
        .reply_max_bytes = REPLY_MAX_BYTES,
        .truncates_body = true,
    };

    message->delivery.attempts++;
    message->delivery.attempted_ms = task->now.unix_ms;
    message->delivery.created_ms = message->delivery.created_ms ?: task->now.unix_ms;
    outbound_start(pool, &request, tag);
    arena_free(&arena);
}

static struct error describe_refusal(const struct outbound_reply *reply)
{
    const struct slice body = slice_trim(reply->body);
    struct error error;

    if (reply->redirect_url.len > 0)
        error_describe(&error, "it answered %d, and redirects are not followed: it leads to %.*s",
                       reply->status, SLICE_BRIEF(reply->redirect_url));
    else if (body.len > 0 && !slice_starts(body, SLICE("<")))
        error_describe(&error, "it answered %d: %.*s", reply->status, SLICE_BRIEF(body));
    else
        error_describe(&error, "it answered %d", reply->status);
    return error;
}

void attempt_conclude(const struct task *task, const struct outbound_result *result,
                      struct delivery *delivery)
{
    const bool is_answered = result->status == ST_OK;

    delivery->took_ms = result->took_ns / NS_PER_MS;
    delivery->status = is_answered ? result->reply.status : 0;
    delivery->error = SLICE("");
    delivery->due_ms = 0;
    if (delivery->status / 100 == 2)
        return;

    const struct error error = is_answered ? describe_refusal(&result->reply) : result->error;
    delivery->error = arena_copy(task->arena, slice_of(error.detail));
    delivery->due_ms =
        backoff_next_ms(delivery, backoff_asked_ms(result->reply.retry_after), task->now.unix_ms);
}
