#include "limit/ledger.h"

#include "base/hash.h"

struct tally *ledger_tally(struct ledger *ledger, const struct limit_rule *rule)
{
    size_t home = hash_slot(rule->id, LEDGER_TALLIES);

    for (size_t i = 0; i < LEDGER_TALLIES; i++) {
        struct tally *tally = &ledger->tallies[(home + i) % LEDGER_TALLIES];
        uint64_t owner = tally->rule_id;
        if (owner == 0 && atomic_compare_exchange_strong(&tally->rule_id, &owner, rule->id))
            return tally;
        if (owner == rule->id)
            return tally;
    }
    return &ledger->tallies[LEDGER_TALLIES];
}

const char *decision_label(enum decision decision)
{
#define AS_LABEL(id, label, member) label,
    static const char *const labels[] = { DECISIONS(AS_LABEL) };
#undef AS_LABEL

    return labels[decision];
}
