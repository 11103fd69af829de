/* limits.c: POST /api/v1/limits/try. */
#include "http/input.h"
#include "http/routes.h"
#include "limit/explain.h"

enum status handle_try_limits(struct exchange *x)
{
    json_object *members, *answer = json_root_object(x->task.arena);
    struct description request;

    TRY(input_expect_none(x));
    TRY(input_json(x, &members));
    TRY(description_read(&x->task, members, &request));
    explain_request(&x->task, &request, answer);
    return reply_json(x, 200, answer);
}
