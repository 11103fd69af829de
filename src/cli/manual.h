/* manual.h: the man page, made from the table of commands. */
#pragma once

#include "base/arena.h"

/* Prints docs/runnel.1. */
void manual_print(struct arena *arena);
