/* openapi.h: the API's description of itself. It is openapi.json, whose schemas of a link are
 * completed from the table of fields. A property that the file describes itself is left as it is.
 */
#pragma once

#include "base/arena.h"

/* Without "servers". */
struct slice openapi_document(struct arena *arena);
