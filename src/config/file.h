/* file.h: the configuration file: settings first, then [WORD NAME] sections.
 *
 * A ; or # starts a comment at the start of a line or after a space. A value in quotes is taken as
 * it stands. Of two values for one name the second holds, except that a list takes the items of
 * all its lines, or, if it may be empty, of those after an empty one. */
#pragma once

#include "config/settings.h"

enum { FILE_LINE_MAX_BYTES = 1 << 20 };

/* ST_INVALID names file, line and cause. */
MUST_CHECK enum status file_read(struct settings *settings, const char *path, struct error *error);
