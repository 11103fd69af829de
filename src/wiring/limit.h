#pragma once

/* clang-format off */
#define LIMIT_SETTINGS(X, HEADING)                                                                 \
    HEADING("Rate limits")                                                                         \
    X(size, bucket_table_size, "6M", MIB / 8, 16384 * MIB,                                         \
      "Shared memory for the limiter's buckets, 64 bytes each. Needs a restart.")                  \
    X(number, password_attempts, "5", 1, 100000,                                                   \
      "Wrong passwords a minute that one client may try on a link. All together: ten times as many.")
#define LIMIT_METRICS(X)                                                                           \
    X(LIMITED,         "limited_total",         "Requests refused by the limiter.")                \
    X(DELAYED,         "delayed_total",         "Requests that the limiter made wait.")
#define LIMIT_ROUTES(X)                                                                            \
    X(GET,    "/leaky-bucket",         OPTIONAL, LOOP, 0, handle_public_buckets)                   \
    X(POST,   "/leaky-bucket",         OPTIONAL, LOOP, 0, handle_fill_bucket)                      \
    X(GET,    "/api/v1/buckets",       ADMIN,    API,  0, handle_list_buckets)                     \
    X(DELETE, "/api/v1/buckets",       ADMIN,    SLOW, 0, handle_reset_buckets)                    \
    X(GET,    "/api/v1/buckets/rules", ADMIN,    LOOP, 0, handle_list_bucket_rules)
#define LIMIT_COMMANDS(X) X(buckets_command)
/* clang-format on */
