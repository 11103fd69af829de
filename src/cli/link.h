/* link.h: what the commands that act on one link share. */
#pragma once

#include "cli/command.h"

/* The link that the first operand names: a short URL, or a code on the domain of FLAG_DOMAIN. */
MUST_CHECK enum status link_operand(struct invocation *invocation, struct link_key *out);
