#pragma once

/* clang-format off */
#define TRANSFER_SETTINGS(X, HEADING)
#define TRANSFER_METRICS(X)
#define TRANSFER_ROUTES(X)                                        \
    X(POST, "/api/v1/import", ADMIN, SLOW, 8 << 20, handle_import) \
    X(GET,  "/api/v1/export", ADMIN, SLOW, 0,       handle_export)
#define TRANSFER_COMMANDS(X) X(import_command) X(export_command)
/* clang-format on */
