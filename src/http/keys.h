/* keys.h: the API's routes for keys, and for asking whose a key is. */
#pragma once

#include "http/exchange.h"

step_fn handle_list_keys, handle_create_key, handle_revoke_key, handle_me;
