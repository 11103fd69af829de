/* links.h: the API's routes for links that exist. */
#pragma once

#include "http/exchange.h"

step_fn handle_get_link, handle_patch_link, handle_delete_link, handle_link_history;
step_fn handle_list_links, handle_ban;
