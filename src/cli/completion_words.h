/* completion_words.h: what a shell can offer after the words typed so far, by the table of
 * commands. */
#pragma once

#include "cli/command.h"

/* The first words of the commands' names, each once. */
struct slices completion_first_words(struct arena *arena);

/* The second words of those that start with first: "create" and "show" for "link". */
struct slices completion_second_words(struct slice first, struct arena *arena);

/* The choices for its operand, if it has a fixed set: "bash|zsh", or "[COMMAND...]". */
struct slices completion_operands(const struct command *command, struct arena *arena);

/* Whether an argument or operand that the help calls so is a path. Accepts NULL. */
bool completion_is_path(const char *name);

/* The items, with a space between them. */
const char *completion_join(struct slices words, struct arena *arena);
