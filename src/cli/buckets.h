/* buckets.h: the command that shows and resets the limiter's buckets. */
#pragma once

#include "cli/command.h"

extern const struct command buckets_command;
