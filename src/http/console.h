/* console.h: the web console, whose files (src/console/) are compiled in. They name each other and
 * the API by relative addresses, so they work under any base_url. */
#pragma once

#include "http/exchange.h"

/* A file below /admin/. Only those of the simple form are served outside management_networks. */
step_fn handle_console;

/* Redirects to the same path with a final slash, which relative addresses depend on. */
step_fn handle_console_folder;

/* The simple form, for the root of base_url. */
enum status console_reply_home(struct exchange *x);
