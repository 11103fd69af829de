/* link.h: the commands that manage links. They turn flags into what the API would be sent. */
#pragma once

#include "cli/command.h"

extern const struct command link_create_command, link_show_command, link_edit_command,
    link_delete_command, link_history_command;

/* These act on every link that matches a filter. */
extern const struct command link_list_command, link_disable_command;
