/* actions.h: the six things that a YOURLS client can ask for. */
#pragma once

#include "http/protocol.h"
#include "http/yourls/wire.h"
#include "links/create.h"

/* x->state, for their handlers. */
struct yourls_call {
    struct yourls_answer answer;
    struct creation creation;
};

/* For an unknown action, one that says so to a caller with a key. */
const struct operation *yourls_operation(struct slice name);
