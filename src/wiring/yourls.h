#pragma once

/* clang-format off */
#define YOURLS_SETTINGS(X, HEADING)                                                                \
    HEADING("YOURLS clients")                                                                      \
    X(flag, yourls_api, "false", 0, 0,                                                             \
      "Whether to serve /yourls-api.php.")                                                         \
    X(flag, yourls_unique_urls, "true", 0, 0,                                                      \
      "Whether a target that its owner has shortened before gets the same link again.")
#define YOURLS_METRICS(X)
#define YOURLS_ROUTES(X)                                        \
    X(GET,  "/yourls-api.php", PUBLIC, LOOP, 0, handle_yourls)  \
    X(POST, "/yourls-api.php", PUBLIC, LOOP, 0, handle_yourls)
#define YOURLS_COMMANDS(X)
/* clang-format on */
