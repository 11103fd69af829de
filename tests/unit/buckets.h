/* buckets.h: what the limiter's tests share: a task with rules, and a table in shared memory. */
#pragma once

#include "base/log.h"
#include "base/metrics.h"
#include "configured.h"
#include "limit/bucket_table.h"
#include "shared_memory.h"

#define START_NS (1000 * NS_PER_S)

/* A task with those rules and an empty table, whose clock stands at START_NS. */
static inline struct task task_with(const char *text)
{
    const struct settings *settings = configured_by_text(text);
    size_t bytes = bucket_table_bytes(settings);
    struct shared *shared = arena_new(&arena, struct shared, 1);

    log_send_to(LOG_TO_NOWHERE);
    shared->secret = (struct hash){ 1, 2 };
    shared->metrics = arena_new(&arena, struct metrics, 1);
    shared->buckets = bucket_table_attach(shared_memory(bytes), bytes);
    return (struct task){ settings, shared, .arena = &arena, .now.ns = START_NS, .error = &error };
}

static inline const struct limit_rule *rule_at(const struct task *task, size_t index)
{
    const struct limit_rule *rule = task->settings->limits.rules;

    while (index-- > 0)
        rule = rule->next;
    return rule;
}

static inline struct address address_of(const char *text)
{
    struct address address;

    assert_true(address_parse(slice_of(text), &address));
    return address;
}
