#include "limit/limiter_stats.h"

#include "base/hash.h"

struct decisions *limiter_stats_decisions(struct limiter_stats *stats,
                                          const struct limit_rule *rule)
{
    size_t home = hash_slot(rule->id, STATS_RULES_MAX);

    for (size_t i = 0; i < STATS_RULES_MAX; i++) {
        struct decisions *decisions = &stats->rules[(home + i) % STATS_RULES_MAX];
        uint64_t owner = decisions->rule_id;
        if (owner == 0 && atomic_compare_exchange_strong(&decisions->rule_id, &owner, rule->id))
            return decisions;
        if (owner == rule->id)
            return decisions;
    }
    return &stats->rules[STATS_RULES_MAX];
}

const char *decision_label(enum decision decision)
{
#define AS_LABEL(id, label, member) label,
    static const char *const labels[] = { DECISIONS(AS_LABEL) };
#undef AS_LABEL

    return labels[decision];
}
