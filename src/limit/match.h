/* match.h: which [limit] rules a request falls under. */
#pragma once

#include "config/limits.h"

struct subject {
    unsigned traffic;         /* TRAFFIC_OWN or TRAFFIC_GATE. */
    struct slice host;        /* As sent: in any letter case, perhaps with a port. */
    struct slice served_host; /* That of the domain which answers, if one does. */
    struct slice method;
    struct slice path; /* Cleaned. */
    struct address client;
};

/* False also for an exempt client, and for rules of other kinds. */
bool rule_matches(const struct limit_rule *rule, const struct subject *subject);
