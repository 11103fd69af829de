/* url.h: URLs, read as a browser reads them (the WHATWG URL standard). */
#pragma once

#include "url/host.h"
#include "url/path.h"

enum { URL_MAX_BYTES = 8000 };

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

/* The same, but ST_INVALID also for any scheme other than http and https. */
MUST_CHECK enum status url_parse_http(struct slice raw, struct arena *arena, struct error *error,
                                      struct url *out);

/* Where a reference, such as a Location header, leads from an http or https URL. The result is for
 * url_parse to judge, and keeps its dot segments. A NUL follows. */
struct slice url_resolve(const struct url *base, struct slice reference, struct arena *arena);

/* Whether a scheme could have this name. */
bool url_is_scheme(struct slice name);

/* Whether a url.text has the scheme http or https. */
bool url_is_http(struct slice text);

/* The host within a url.text, without parsing or allocating; empty if there is none. */
struct slice url_host_of(struct slice text);

/* The host that people mean by example.com, *.example.com, .example.com or a URL, in the form of
 * url.host and without a final dot. */
MUST_CHECK enum status url_parse_pasted_host(struct slice raw, struct arena *arena,
                                             struct error *error, struct slice *out);

/* How much of a url.text is its scheme and authority. */
size_t url_origin_bytes(struct slice text);
