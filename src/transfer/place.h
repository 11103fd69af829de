/* place.h: holds a batch of entries against what is stored, and writes what is new. */
#pragma once

#include "transfer/run.h"

/* Gives each entry that is still open its outcome, in one change. No two may share a key. */
MUST_CHECK enum status place_entries(struct run *run, struct entry *entries, size_t count);
