#include "outbound/client.h"

#include "outbound/pool.h"

enum status outbound_call(struct task *task, const struct outbound_request *request,
                          struct outbound_reply *out)
{
    struct outbound_pool *pool = outbound_pool_new();
    struct outbound_result result;

    outbound_start(pool, request, NULL);
    while (!outbound_next(pool, NS_PER_S, task->arena, &result))
        continue;
    outbound_pool_free(pool);
    if (result.status == ST_OK)
        *out = result.reply;
    else
        *task->error = result.error;
    return result.status;
}
