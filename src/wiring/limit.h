#pragma once

/* clang-format off */
#define LIMIT_SETTINGS(X, HEADING)
#define LIMIT_METRICS(X)
#define LIMIT_ROUTES(X)
#define LIMIT_COMMANDS(X)
/* clang-format on */
