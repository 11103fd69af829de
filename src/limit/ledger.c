#include "limit/ledger.h"

#include "base/hash.h"

struct decisions *ledger_decisions(struct ledger *ledger, const struct limit_rule *rule)
{
    size_t home = hash_slot(rule->id, LEDGER_RULES);

    for (size_t i = 0; i < LEDGER_RULES; i++) {
        struct decisions *decisions = &ledger->rules[(home + i) % LEDGER_RULES];
        uint64_t owner = decisions->rule_id;
        if (owner == 0 && atomic_compare_exchange_strong(&decisions->rule_id, &owner, rule->id))
            return decisions;
        if (owner == rule->id)
            return decisions;
    }
    return &ledger->rules[LEDGER_RULES];
}

const char *decision_label(enum decision decision)
{
#define AS_LABEL(id, label, member) label,
    static const char *const labels[] = { DECISIONS(AS_LABEL) };
#undef AS_LABEL

    return labels[decision];
}
