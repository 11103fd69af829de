/* key.h: the commands that manage API keys. */
#pragma once

#include "cli/command.h"

extern const struct command key_create_command, key_list_command, key_revoke_command;
