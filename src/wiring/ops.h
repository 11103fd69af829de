#pragma once

/* clang-format off */
#define OPS_SETTINGS(X, HEADING)                                                                   \
    HEADING("Monitoring")                                                                          \
    X(networks, metrics_networks, "", 0, 0,                                                        \
      "Clients that may read /metrics without a key, such as 10.1.2.3. Others need an admin's.")
#define OPS_METRICS(X)
#define OPS_ROUTES(X)                                                                              \
    X(GET, "/readyz",  PUBLIC,   LOOP, 0, handle_ready)                                            \
    X(GET, "/metrics", OPTIONAL, LOOP, 0, handle_metrics)
#define OPS_COMMANDS(X)
/* clang-format on */
