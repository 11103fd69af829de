/* limits.h: the [limit NAME] and [bucket NAME] sections. */
#pragma once

#include "config/option.h"

struct limits {
    struct limit_rule *rules;
};

struct settings;
extern const struct section_kind limit_section, bucket_section;

/* Completes settings->limits, once everything has been read. */
MUST_CHECK enum status limits_finish(struct settings *settings, struct error *error);
