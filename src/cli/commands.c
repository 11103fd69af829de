/* Every subcommand, in the order of the help. */
#include "cli/command.h"
#include "wiring/all.h"

/* clang-format off */
#define COMMANDS(X)     \
    X(serve_command)    \
    X(migrate_command)  \
    X(check_command)    \
    X(status_command)   \
    X(reload_command)   \
    WIRED_COMMANDS(X)   \
    X(settings_command) \
    X(routes_command)   \
    X(help_command)
/* clang-format on */

#define AS_DECLARATION(name) extern const struct command name;
COMMANDS(AS_DECLARATION)

#define AS_ROW(name) &(name),
const struct command *const commands[] = { COMMANDS(AS_ROW) NULL };
