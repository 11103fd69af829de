/* url_parts.h: what the files behind url.h share among themselves. */
#pragma once

#include "base/text.h"
#include "base/url.h"

/* The host of a scheme that browsers do not know. It keeps its spelling, which may matter to the
 * application that handles the scheme. */
MUST_CHECK enum status url_parse_opaque_host(struct slice raw, struct arena *arena,
                                             struct error *error, struct slice *out);

/* Percent-encodes the bytes that a header cannot carry, and those of also. */
void url_escape(struct text *text, struct slice s, const char *also);
