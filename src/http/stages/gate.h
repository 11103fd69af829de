/* gate.h: answers a web server that asks whether another application's request may go on. */
#pragma once

#include "http/protocol.h"

extern const struct protocol gate_protocol;
