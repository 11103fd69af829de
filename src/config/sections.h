/* sections.h: the kinds of [WORD NAME] section that a configuration file may have. */
#pragma once

#include "config/settings.h"

/* One kind of [WORD NAME] section. */
struct section_kind {
    const char *word;
    const struct option_row *options;

    /* Adds a section to settings, and returns the object that its options fill. The reader gives
     * that its defaults, and has checked that name is not empty and not repeated. */
    void *(*open)(struct settings *settings, struct slice name);

    /* Checks the section once its last line has been read. */
    enum status (*close)(void *section, struct error *error);
};

extern const struct section_kind domain_section, limit_section, bucket_section;

/* These build settings->served and complete settings->limits, once everything has been read. */
MUST_CHECK enum status domains_finish(struct settings *settings, struct error *error);
MUST_CHECK enum status limits_finish(struct settings *settings, struct error *error);
