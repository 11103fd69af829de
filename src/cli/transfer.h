/* transfer.h: runnel import and runnel export. */
#pragma once

#include "cli/command.h"

extern const struct command import_command, export_command;
