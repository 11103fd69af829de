#pragma once

/* clang-format off */
#define YOURLS_SETTINGS(X, HEADING)
#define YOURLS_METRICS(X)
#define YOURLS_ROUTES(X)
#define YOURLS_COMMANDS(X)
/* clang-format on */
