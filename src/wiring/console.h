#pragma once

/* clang-format off */
#define CONSOLE_SETTINGS(X, HEADING)
#define CONSOLE_METRICS(X)
#define CONSOLE_ROUTES(X)                                      \
    X(GET, "/admin",   PUBLIC, LOOP, 0, handle_console_folder) \
    X(GET, "/admin/*", PUBLIC, LOOP, 0, handle_console)
#define CONSOLE_COMMANDS(X)
/* clang-format on */
