/* problem.h: how a failure is reported to a client. */
#pragma once

#include "http/reply.h"

/* The HTTP status for a failure, and as much of its cause as a client may know. */
int problem_status(enum status status);
const char *problem_detail(enum status status, const struct error *error);

/* Adds "status" and "error", an RFC 9457 problem, to the result of one item of several. */
void problem_add(struct exchange *x, enum status status, const struct error *error,
                 json_object *object);

/* The problem reply for a failure. From the second, a browser gets a small page instead. */
void problem_reply(struct exchange *x, enum status status);
void problem_reply_or_page(struct exchange *x, enum status status);
