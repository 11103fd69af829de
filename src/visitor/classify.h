/* classify.h: what a User-Agent header says of its sender. Only its first 512 bytes are read. */
#pragma once

#include "base/slice.h"
#include "base/status.h"

/* A bot that fetches links unasked. People do ask curl, wget and HTTP libraries to. */
bool classify_is_preview(struct slice user_agent);

/* A bot is anything but a person's browser: crawlers, link previews, HTTP libraries, no name at
 * all. The numbers are for classify_name; 0 is unknown, as all are for a bot.
 * A browser's must fit in 6 bits, and the others in 4. */
struct agent {
    bool is_bot;
    uint8_t browser, system, device;
};

/* What the link checker of any Runnel calls itself. */
#define CHECKER_AGENT_END " (link checker)"
#define CHECKER_USER_AGENT "Runnel/" PACKAGE_VERSION CHECKER_AGENT_END

struct agent classify_agent(struct slice user_agent);

enum agent_trait { AGENT_BROWSER, AGENT_SYSTEM, AGENT_DEVICE };

/* Numbers run from 1 without a gap. Any other has the empty name. */
struct slice classify_name(enum agent_trait trait, unsigned number);

/* The reverse, in any letter case. ST_INVALID lists the names. */
MUST_CHECK enum status classify_parse(enum agent_trait trait, struct slice name,
                                      struct error *error, uint8_t *out);
