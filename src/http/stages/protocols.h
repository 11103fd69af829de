/* protocols.h: all the protocols that are served. */
#pragma once

#include "http/protocol.h"

/* The first that owns the request. */
const struct protocol *protocol_of(const struct exchange *x);
