/* file.h: the configuration file: settings first, then [WORD NAME] sections. */
#pragma once

#include "config/settings.h"

enum { FILE_LINE_MAX_BYTES = 1 << 20 };

/* ST_INVALID names file, line and cause. */
MUST_CHECK enum status file_read(struct settings *settings, const char *path, struct error *error);
