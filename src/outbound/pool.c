#include "outbound/pool.h"

#include <stdlib.h>
#include <sys/param.h>
#include <sys/queue.h>

#include "outbound/call.h"
#include "outbound/library.h"

enum {
    IDLE_CONNECTIONS_MAX = 64,
    POLL_MAX_MS = 500, /* Nothing wakes the pool when a request becomes unwanted. */
};

/* clang-format off */
#define FUNCTIONS(X)                                                               \
    X(curl_, global_init)      X(curl_, multi_init)          X(curl_, multi_setopt) \
    X(curl_, multi_add_handle) X(curl_, multi_remove_handle) X(curl_, multi_poll)   \
    X(curl_, multi_perform)    X(curl_, multi_info_read)     X(curl_, multi_cleanup)
/* clang-format on */

static bool start_curl(void);
LIBRARY(curl, "libcurl.so.4", FUNCTIONS, start_curl);

static bool start_curl(void)
{
    return curl.global_init(CURL_GLOBAL_DEFAULT) == CURLE_OK;
}

struct entry {
    TAILQ_ENTRY(entry) link;
    struct call call;
    void *tag;
    int64_t started_ns, ended_ns;
};

struct outbound_pool {
    CURLM *multi; /* NULL before the first request. */
    TAILQ_HEAD(, entry) running, ended;
};

struct outbound_pool *outbound_pool_new(void)
{
    struct outbound_pool *pool = heap_zeroed(sizeof *pool);

    TAILQ_INIT(&pool->running);
    TAILQ_INIT(&pool->ended);
    return pool;
}

static void free_entry(struct entry *entry)
{
    call_free(&entry->call);
    free(entry);
}

void outbound_pool_free(struct outbound_pool *pool)
{
    if (!pool)
        return;
    for (struct entry *entry = TAILQ_FIRST(&pool->running); entry; entry = TAILQ_NEXT(entry, link))
        curl.multi_remove_handle(pool->multi, entry->call.attempt.handle);
    TAILQ_CONCAT(&pool->ended, &pool->running, link);
    for (struct entry *entry = TAILQ_FIRST(&pool->ended), *next; entry; entry = next) {
        next = TAILQ_NEXT(entry, link);
        free_entry(entry);
    }
    if (pool->multi)
        curl.multi_cleanup(pool->multi);
    free(pool);
}

static enum status open_multi(struct outbound_pool *pool, struct error *error)
{
    if (pool->multi)
        return ST_OK;
    TRY(library_load(&curl_library, error));
    pool->multi = curl.multi_init();
    if (!pool->multi)
        return error_set(error, ST_UNAVAILABLE, "libcurl failed to start");
    curl.multi_setopt(pool->multi, CURLMOPT_MAXCONNECTS, (long)IDLE_CONNECTIONS_MAX);
    return ST_OK;
}

/* Runs the call's next attempt, or queues its result. */
static void enqueue(struct outbound_pool *pool, struct entry *entry)
{
    if (call_has_ended(&entry->call)) {
        entry->ended_ns = clock_ns();
        TAILQ_INSERT_TAIL(&pool->ended, entry, link);
        return;
    }

    const CURLMcode added = curl.multi_add_handle(pool->multi, entry->call.attempt.handle);
    INSIST(added == CURLM_OK);
    TAILQ_INSERT_TAIL(&pool->running, entry, link);
}

void outbound_start(struct outbound_pool *pool, const struct outbound_request *request, void *tag)
{
    struct entry *entry = heap_zeroed(sizeof *entry);

    entry->tag = tag;
    entry->started_ns = clock_ns();
    entry->call.status = open_multi(pool, &entry->call.error);
    if (entry->call.status == ST_OK)
        call_begin(&entry->call, request);
    enqueue(pool, entry);
}

static void end_attempt(struct outbound_pool *pool, struct entry *entry, CURLcode outcome)
{
    TAILQ_REMOVE(&pool->running, entry, link);
    curl.multi_remove_handle(pool->multi, entry->call.attempt.handle);
    call_continue(&entry->call, outcome);
    enqueue(pool, entry);
}

static struct entry *entry_of(struct outbound_pool *pool, const CURL *handle)
{
    struct entry *entry = TAILQ_FIRST(&pool->running);

    while (entry->call.attempt.handle != handle)
        entry = TAILQ_NEXT(entry, link);
    return entry;
}

static void work(struct outbound_pool *pool)
{
    int count;

    curl.multi_perform(pool->multi, &count);
    for (const CURLMsg *message; (message = curl.multi_info_read(pool->multi, &count));)
        end_attempt(pool, entry_of(pool, message->easy_handle), message->data.result);

    /* These come second, so that a short reply that has arrived whole keeps its connection. */
    for (struct entry *entry = TAILQ_FIRST(&pool->running), *next; entry; entry = next) {
        next = TAILQ_NEXT(entry, link);
        if (attempt_should_stop(&entry->call.attempt))
            end_attempt(pool, entry, CURLE_ABORTED_BY_CALLBACK);
    }
}

static struct outbound_reply copy_reply(struct outbound_reply reply, struct arena *arena)
{
    reply.body = arena_copy(arena, reply.body);
    reply.content_type = arena_copy(arena, reply.content_type);
    reply.location = arena_copy(arena, reply.location);
    reply.retry_after = arena_copy(arena, reply.retry_after);
    reply.redirect_url = arena_copy(arena, reply.redirect_url);
    return reply;
}

bool outbound_next(struct outbound_pool *pool, int64_t wait_ns, struct arena *arena,
                   struct outbound_result *out)
{
    const int64_t began_ns = clock_ns();

    while (TAILQ_EMPTY(&pool->ended) && !TAILQ_EMPTY(&pool->running)) {
        work(pool);

        const int64_t left_ns = wait_ns - (clock_ns() - began_ns);
        if (left_ns <= 0 || !TAILQ_EMPTY(&pool->ended))
            break;
        curl.multi_poll(pool->multi, NULL, 0, (int)MIN(left_ns / NS_PER_MS + 1, POLL_MAX_MS), NULL);
    }

    struct entry *entry = TAILQ_FIRST(&pool->ended);
    if (!entry)
        return false;
    TAILQ_REMOVE(&pool->ended, entry, link);
    *out = (struct outbound_result){ entry->tag,
                                     entry->call.status,
                                     entry->call.error,
                                     copy_reply(entry->call.reply, arena),
                                     entry->ended_ns - entry->started_ns,
                                     entry->call.proxy_fault };
    free_entry(entry);
    return true;
}
