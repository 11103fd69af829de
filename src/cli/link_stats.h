/* link_stats.h: the command that reports visits. */
#pragma once

#include "cli/command.h"

extern const struct command link_stats_command;
