/* terms.h: the plan, the quota and the account that apply to one client of a rule just now. */
#pragma once

#include "limit/account_table.h"

struct terms {
    struct account *account; /* Counts its usage. NULL for most clients, and then all is zero. */
    struct standing standing;
    const struct plan_slot *plan; /* NULL if it has none. */
    struct quota quota;
    struct quota_span span;
    int64_t used, period_end_ns; /* Of the quota, if there is one. */
    bool is_durable;             /* Its bucket is in the account. */
};

/* Whether the rule keeps that key's bucket in an account even without an assignment. */
static inline bool terms_are_durable(const struct limit_rule *rule, const struct bucket_key *key)
{
    return rule->is_durable && (!rule->is_public || key->len == 0);
}

/* An address without an assignment goes by that of the smallest network around it. *shape is
 * changed if the plan has one. Only if accounts_may_have is true of the rule. */
void terms_find(const struct task *task, const struct limit_rule *rule,
                const struct bucket_key *key, uint64_t key_hash, struct terms *out,
                struct bucket_shape *shape);

/* These add to the client's usage and take from it, if that is counted. */

static inline void terms_count(const struct terms *terms, int64_t amount)
{
    if (terms->account)
        account_count(terms->account, terms->standing.plan, terms->span.day, amount);
}

static inline void terms_refund(const struct task *task, const struct terms *terms, int64_t amount)
{
    if (terms->account)
        account_refund(terms->account, account_notes(task->shared, terms->account),
                       terms->standing.plan, terms->span.day, amount);
}

/* The name of the plan; empty if there is none. */
struct slice terms_plan_name(const struct terms *terms, struct arena *arena);
