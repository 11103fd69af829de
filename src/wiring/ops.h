#pragma once

/* clang-format off */
#define OPS_SETTINGS(X, HEADING)
#define OPS_METRICS(X)
#define OPS_ROUTES(X)
#define OPS_COMMANDS(X)
/* clang-format on */
