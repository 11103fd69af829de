#pragma once

/* clang-format off */
#define VISITS_SETTINGS(X, HEADING)
#define VISITS_METRICS(X)
#define VISITS_ROUTES(X)
#define VISITS_COMMANDS(X)
/* clang-format on */
