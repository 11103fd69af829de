/* url.h: URLs, read as a browser reads them (the WHATWG URL standard). */
#pragma once

#include "base/arena.h"
#include "base/status.h"

enum { URL_MAX_BYTES = 8000 };

/* Of a host's labels that are not ASCII, or are Punycode. */
enum { URL_IDN_LABELS_MAX = 10, URL_IDN_MAX_BYTES = 400 };

/* The parts that a URL lacks are empty. A scheme that browsers do not know, such as an
 * application's, keeps the spelling of its host. */
struct url {
    struct slice text;   /* Printable ASCII: fit for a Location header. */
    struct slice scheme; /* Lower case, without the colon. */
    struct slice host;   /* As a browser would look it up: lower case, Punycode, [IPv6]. */
    struct slice port;   /* Empty also for the scheme's default. */
    struct slice path;
};

/* Reads an absolute URL as typed, and changes only what a header cannot carry, so that a browser
 * sent to out->text ends up where typing raw would have taken it.
 * ST_INVALID names the cause, also when the result is longer than URL_MAX_BYTES. */
MUST_CHECK enum status url_parse(struct slice raw, struct arena *arena, struct error *error,
                                 struct url *out);

/* Whether a scheme could have this name. */
bool url_is_scheme(struct slice name);

/* A host name or address by itself, in the form of url.host. */
MUST_CHECK enum status url_parse_host(struct slice raw, struct arena *arena, struct error *error,
                                      struct slice *out);

/* The host within a url.text, without parsing or allocating; empty if there is none. */
struct slice url_host_of(struct slice text);

/* Without a final dot, which names the same host. */
struct slice url_host_undotted(struct slice host);

/* Whether host is one of the sorted hosts, or lies below one. Letter case and a final dot make no
 * difference. */
bool url_hosts_cover(struct slices sorted, struct slice host);
void url_hosts_sort(struct slices hosts);

/* A path with its escapes decoded, repeated slashes merged and dot segments resolved: /%66oo,
 * //foo and /x/../foo are all /foo. It starts with a slash and keeps a final one. A path that
 * needs no change is returned as it is. */
struct slice url_clean_path(struct slice path, struct arena *arena);

/* Whether a slash and then segments is a path that url_clean_path can yield. */
bool url_segments_are_clean(struct slice segments);

/* text with query added to its own query, before any fragment. Bytes of query that a header
 * cannot carry are percent-encoded; those of text are untouched. */
struct slice url_add_query(struct slice text, struct slice query, struct arena *arena);
