/* load.h: reads the settings from the file and the environment. */
#pragma once

#include "config/settings.h"

/* Reads the file at path, unless that is NULL, then the RUNNEL_* variables of environment.
 * ST_INVALID names file, line and cause. The caller is the first holder of *out. */
MUST_CHECK enum status settings_load(const char *path, char *const *environment,
                                     struct error *error, const struct settings **out);

/* The same for a process that runs with former. The settings that need a restart keep its values.
 */
MUST_CHECK enum status settings_reload(const char *path, char *const *environment,
                                       const struct settings *former, struct error *error,
                                       const struct settings **out);
