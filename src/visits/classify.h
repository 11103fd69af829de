/* classify.h: what a User-Agent header says of its sender. Only its first 512 bytes are read. */
#pragma once

#include "base/slice.h"

/* A bot that fetches links unasked. People do ask curl, wget and HTTP libraries to. */
bool classify_is_preview(struct slice user_agent);

/* A bot is anything but a person's browser: crawlers, link previews, HTTP libraries, no name at
 * all. The numbers are for classify_*_name; 0 is unknown, as all are for a bot. */
struct agent {
    bool is_bot;
    uint8_t browser, system, device;
};

struct agent classify_agent(struct slice user_agent);

/* Empty for 0. */
struct slice classify_browser_name(unsigned browser);
struct slice classify_system_name(unsigned system);
struct slice classify_device_name(unsigned device);
