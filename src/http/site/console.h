/* console.h: the web console, whose files (src/console/) are compiled in. They name each other and
 * the API by relative addresses, so they work under any base_url. */
#pragma once

#include "http/reply.h"

/* The simple form, for the root of base_url. */
enum status console_reply_home(struct exchange *x);
