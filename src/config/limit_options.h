/* limit_options.h: the lines of a [limit] and of a [bucket] section. Both fill a limit_rule. */
#pragma once

#include "config/limits.h"

extern const struct option_row limit_options[], bucket_options[];
