/* all.h: the rows that each feature adds to the tables of settings, metrics, routes and commands.
 */
#pragma once

#include "wiring/console.h"
#include "wiring/limit.h"
#include "wiring/manage.h"
#include "wiring/ops.h"
#include "wiring/transfer.h"
#include "wiring/visits.h"
#include "wiring/yourls.h"

/* clang-format off */
#define WIRED_SETTINGS(X, H) LIMIT_SETTINGS(X, H) VISITS_SETTINGS(X, H) TRANSFER_SETTINGS(X, H) CONSOLE_SETTINGS(X, H) YOURLS_SETTINGS(X, H) OPS_SETTINGS(X, H) MANAGE_SETTINGS(X, H)
#define WIRED_METRICS(X) LIMIT_METRICS(X) VISITS_METRICS(X) TRANSFER_METRICS(X) CONSOLE_METRICS(X) YOURLS_METRICS(X) OPS_METRICS(X) MANAGE_METRICS(X)
#define WIRED_ROUTES(X) LIMIT_ROUTES(X) VISITS_ROUTES(X) TRANSFER_ROUTES(X) CONSOLE_ROUTES(X) YOURLS_ROUTES(X) OPS_ROUTES(X) MANAGE_ROUTES(X)
#define WIRED_COMMANDS(X) LIMIT_COMMANDS(X) VISITS_COMMANDS(X) TRANSFER_COMMANDS(X) CONSOLE_COMMANDS(X) YOURLS_COMMANDS(X) OPS_COMMANDS(X) MANAGE_COMMANDS(X)
/* clang-format on */
