/* path.h: what follows the host of a URL: its path and its query. */
#pragma once

#include "base/text.h"

/* A path with its escapes decoded, repeated slashes merged and dot segments resolved: /%66oo,
 * //foo and /x/../foo are all /foo. It starts with a slash and keeps a final one. A path that
 * needs no change is returned as it is. */
struct slice url_clean_path(struct slice path, struct arena *arena);

/* Whether a slash and then segments is a path that url_clean_path can yield. */
bool url_segments_are_clean(struct slice segments);

/* text with query added to its own query, before any fragment. Bytes of query that a header
 * cannot carry are percent-encoded; those of text are untouched. */
struct slice url_add_query(struct slice text, struct slice query, struct arena *arena);

/* Percent-encodes the bytes that a header cannot carry, and those of also. */
void url_escape(struct text *text, struct slice s, const char *also);
