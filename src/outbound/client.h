/* client.h: one HTTP request to another party's server, for a caller that waits for the reply.
 * It blocks, so a handler calls it in the outbound lane. It keeps no connection. */
#pragma once

#include "base/task.h"
#include "outbound/request.h"

/* ST_OK for a whole reply of any status, which is in the task's arena. ST_INVALID: the URL or a
 * header cannot be sent. ST_FORBIDDEN: the guard refused the address. ST_TOO_LARGE, or
 * ST_UNAVAILABLE: there is no whole reply. The error names the host. */
MUST_CHECK enum status outbound_call(struct task *task, const struct outbound_request *request,
                                     struct outbound_reply *out);
