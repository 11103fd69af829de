#pragma once

/* clang-format off */
#define TRANSFER_SETTINGS(X, HEADING)
#define TRANSFER_METRICS(X)
#define TRANSFER_ROUTES(X)
#define TRANSFER_COMMANDS(X)
/* clang-format on */
