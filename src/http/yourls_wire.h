/* yourls_wire.h: how YOURLS clients send parameters, and the four formats of an answer. */
#pragma once

#include "http/exchange.h"

#define YOURLS_PATH "/yourls-api.php"

/* From a URL-encoded or multipart body, else from the query; empty if it is absent. */
struct slice yourls_parameter(struct exchange *x, const char *name);

/* The key that the request carries: as signature, as password or as a bearer's. Empty if there is
 * none, or only a timed signature. */
struct slice yourls_secret(struct exchange *x);

/* Whether it asks for a new link, and so counts as POST /api/v1/urls too. */
bool yourls_creates(struct exchange *x);

struct yourls_answer {
    enum { YOURLS_XML, YOURLS_JSON, YOURLS_JSONP, YOURLS_SIMPLE } format;
    struct slice callback;
    json_object *fields; /* Objects, strings and numbers. */
    struct slice simple; /* All that the simple format says. */
};

/* Starts an empty answer in the format that was asked for; after a failure, in one that works. */
MUST_CHECK enum status yourls_answer_begin(struct exchange *x, struct yourls_answer *out);

enum status yourls_answer_send(struct exchange *x, int status, const struct yourls_answer *answer);
