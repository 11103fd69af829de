/* transfer.h: import and export for the console. Both hold the whole file in memory, so a larger
 * one takes the command line. */
#pragma once

#include "http/exchange.h"

step_fn handle_import, handle_export;
