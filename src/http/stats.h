/* stats.h: the routes that report visits, and the one that draws a link's QR code. */
#pragma once

#include "http/exchange.h"

step_fn handle_link_stats, handle_stats, handle_link_qr;
