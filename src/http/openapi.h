/* openapi.h: the API's description of itself. */
#pragma once

#include "http/exchange.h"

step_fn handle_openapi;
