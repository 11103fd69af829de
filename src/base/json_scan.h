/* json_scan.h: looks a document over before json-c builds it.
 *
 * json-c spends 800 bytes and a microsecond on "{}", so the values are counted first. The same pass
 * refuses the extensions that json-c accepts. Its own strict mode cannot be used for that, since in
 * version 0.18 it refuses every string that is not ASCII. */
#pragma once

#include "base/slice.h"
#include "base/status.h"

/* What one item, such as a link, may hold: values, and objects and arrays among them. */
enum { JSON_ITEM_VALUES = 100, JSON_ITEM_CONTAINERS = 10 };

/* A NUL must follow text. Checks the tokens, and leaves their order to json-c. */
MUST_CHECK enum status json_scan(struct slice text, size_t items_max, struct error *error);
