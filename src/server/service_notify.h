/* service_notify.h: what the master tells whatever started it. */
#pragma once

#include "base/slice.h"
#include "base/status.h"

/* Writes this process's id to path, unless that is empty. */
MUST_CHECK enum status service_write_pid(struct slice path, struct error *error);

/* Removes that file. */
void service_remove_pid(struct slice path);

/* Sends a line of sd_notify(3), if systemd is listening. */
void service_notify(const char *state);
