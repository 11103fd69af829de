/* yourls_actions.h: the six things that a YOURLS client can ask for. */
#pragma once

#include "http/yourls_wire.h"
#include "links/create.h"

struct yourls_call {
    const struct yourls_action *action; /* NULL if it is unknown. */
    struct yourls_answer answer;
    struct creation creation;
};

struct yourls_action {
    const char *name;
    enum lane lane;

    /* NULL, unless it makes a link: fills call->creation, which is committed before run if it is
     * still ST_OK. */
    enum status (*prepare)(struct exchange *x, struct yourls_call *call);

    /* Adds the fields that are particular to it to call->answer. */
    enum status (*run)(struct exchange *x, struct yourls_call *call);
};

const struct yourls_action *yourls_action_named(struct slice name);
