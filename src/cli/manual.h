/* manual.h: the man page, made from the table of commands. */
#pragma once

/* Prints docs/runnel.1. */
void manual_print(void);
