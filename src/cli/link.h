/* link.h: the commands that manage links. They turn flags into what the API would be sent. */
#pragma once

#include "cli/command.h"

extern const struct command link_create_command, link_show_command, link_edit_command,
    link_delete_command, link_history_command;

/* These act on every link that matches a filter. */
extern const struct command link_list_command, link_disable_command;

/* The link that the first operand names: a short URL, or a code on the domain of FLAG_DOMAIN. */
MUST_CHECK enum status link_operand(struct invocation *invocation, struct link_key *out);

#define FLAG_DOMAIN                                                          \
    {                                                                        \
        "domain", "HOST", "The link's domain, if it is not the default one." \
    }
