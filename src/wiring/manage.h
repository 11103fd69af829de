#pragma once

/* clang-format off */
#define MANAGE_SETTINGS(X, HEADING)
#define MANAGE_METRICS(X)
#define MANAGE_ROUTES(X)
#define MANAGE_COMMANDS(X)
/* clang-format on */
