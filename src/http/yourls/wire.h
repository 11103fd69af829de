/* wire.h: how YOURLS clients send parameters, and the four formats of an answer. */
#pragma once

#include "http/reply.h"

/* From a URL-encoded or multipart body, else from the query; empty if it is absent. */
struct slice yourls_parameter(struct exchange *x, const char *name);

struct yourls_answer {
    enum { YOURLS_XML, YOURLS_JSON, YOURLS_JSONP, YOURLS_SIMPLE } format;
    struct slice callback;
    json_object *fields; /* Objects, strings and numbers. */
    struct slice simple; /* All that the simple format says. */
};

/* Starts an empty answer in the format that was asked for; after a failure, in one that works. */
MUST_CHECK enum status yourls_answer_begin(struct exchange *x, struct yourls_answer *out);

/* Adds the statusCode, and the message "success" if there is none. */
enum status yourls_answer_send(struct exchange *x, int status, const struct yourls_answer *answer);
