/* yourls.h: /yourls-api.php, for clients that were written for YOURLS. */
#pragma once

#include "http/exchange.h"

step_fn handle_yourls;
