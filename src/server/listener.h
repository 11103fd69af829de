/* listener.h: the socket that the web server connects to. */
#pragma once

#include "config/settings.h"

/* Opens the socket of the setting listen. Call it before giving up root. */
MUST_CHECK enum status listener_open(const struct settings *settings, struct error *error,
                                     int *out);

bool listener_is(int fd);
