/* input.h: what handlers read from a request. Failures name their field. */
#pragma once

#include "http/protocol.h"

/* From "Authorization: Bearer". */
struct credentials input_bearer(struct exchange *x);

/* Those, or else what a browser sends by itself. */
struct credentials input_credentials(struct exchange *x);

/* The body as JSON, whatever its Content-Type. */
MUST_CHECK enum status input_json(struct exchange *x, json_object **out);

/* The same with room for so many items, as json_scan.h counts them. */
MUST_CHECK enum status input_json_items(struct exchange *x, size_t items_max, json_object **out);

/* The same for up to so many links. One that may hold rules has far more room, and so is not for
 * the event loop. */
MUST_CHECK enum status input_json_links(struct exchange *x, size_t links_max, json_object **out);
bool input_may_hold_rules(const struct exchange *x);

/* The body as a form, URL-encoded or multipart, whatever its Content-Type. */
struct form input_form(struct exchange *x);

/* The query's parameters, decoded, and the first value of one; empty if it is absent. */
struct form input_parameters(struct exchange *x);
struct slice input_query(struct exchange *x, const char *name);

/* ST_INVALID if the query has a parameter that is not among known, which ends in NULL. Under
 * /api, also if one has two different values, unless it is a search's tag. */
MUST_CHECK enum status input_expect(struct exchange *x, const char *const *known);

/* The same for a route that takes no parameters. */
MUST_CHECK enum status input_expect_none(struct exchange *x);

/* "true" or "false"; false if it is absent. */
MUST_CHECK enum status input_flag(struct exchange *x, const char *name, bool *out);

/* The header If-Match, for links/version.h. */
struct slice input_versions(const struct exchange *x);

/* The link that the route's {id} and the parameter "domain" name. */
MUST_CHECK enum status input_link_key(struct exchange *x, struct link_key *out);
