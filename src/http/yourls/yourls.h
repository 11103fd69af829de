/* yourls.h: /yourls-api.php, for clients that were written for YOURLS. */
#pragma once

#include "http/protocol.h"

extern const struct protocol yourls_protocol;
