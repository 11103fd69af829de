/* table.h: every route. routes.h says what the columns mean. */
#pragma once

#include "wiring/all.h"

/* clang-format off */
#define ROUTES(X)                                                          \
    X(GET,  "/",                  PUBLIC, LOOP, 0,       handle_root)      \
    X(GET,  "/healthz",           PUBLIC, LOOP, 0,       handle_health)    \
    X(GET,  "/robots.txt",        PUBLIC, LOOP, 0,       handle_robots)    \
    X(GET,  "/favicon.ico",       PUBLIC, LOOP, 0,       handle_favicon)   \
    X(POST, "/api/v1/urls",       CREATE, LOOP, 0,       handle_create)    \
    X(POST, "/api/v1/urls/batch", WRITE,  SLOW, 1 << 20, handle_batch)     \
    WIRED_ROUTES(X)                                                        \
    X(GET,  "/*",                 PUBLIC, LOOP, 0,       handle_follow)    \
    X(POST, "/*",                 PUBLIC, LOOP, 0,       handle_follow)
/* clang-format on */
