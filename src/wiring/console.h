#pragma once

/* clang-format off */
#define CONSOLE_SETTINGS(X, HEADING)
#define CONSOLE_METRICS(X)
#define CONSOLE_ROUTES(X)
#define CONSOLE_COMMANDS(X)
/* clang-format on */
