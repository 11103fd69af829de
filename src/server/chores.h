/* chores.h: the table of the keeper's background work. keeper.c gives each row a thread. */
#pragma once

#include "health/checker.h"
#include "server/instance.h"
#include "server/outcome_reader.h"
#include "webhooks/sender.h"

enum { CHORE_COUNT = 10 };

/* Each chore has one of its own. */
struct chore_state {
    struct instance *instance;
    const _Atomic bool *stopping; /* A long round gives way once this is true. */

    /* What a chore keeps between its rounds. All of it starts as zeros. */
    struct outcome_reader outcome_reader;
    struct checker *checker;
    struct sender sender;
    int64_t next_forget_ns, next_complaint_ns, next_summary, last_spelled;
};

struct chore {
    /* Returns the nanoseconds to pause before the next. */
    int64_t (*round)(struct chore_state *, struct task *);

    /* Unless it is NULL, it runs once when the keeper stops. */
    void (*last_round)(struct chore_state *, struct task *);

    bool is_poller; /* A request that needs a fresh poll ends its pause. */
};

extern const struct chore chores[CHORE_COUNT];
