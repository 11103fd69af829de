/* code.h: the part of a short URL that names the link. */
#pragma once

#include "config/settings.h"
#include "store/link_fields.h"

/* Whether a stored code could have this form. Imported ones may hold any printable text. */
bool code_is_well_formed(struct slice code);

/* Whether it is, or lies below, a name that routes use or may come to use. */
bool code_is_reserved(struct slice code);

/* Where Shlink's API is served, if shlink_api is on. It is not a reserved name. */
#define SHLINK_API_NAME "rest"

/* ST_INVALID if it is, or lies below, a name that these settings give to routes. */
MUST_CHECK enum status code_check_visible(const struct settings *settings, struct slice code,
                                          struct error *error);

/* Without its last character, if that could be the punctuation of a sentence. Else false. */
bool code_trim(struct slice *code);

/* number in the base of alphabet, padded on the left to length. */
struct slice code_encode(uint64_t number, struct slice alphabet, size_t length,
                         struct arena *arena);

/* Random characters from a cryptographic generator. */
struct slice code_random(size_t length, struct slice alphabet, struct arena *arena);

/* A random id as the settings want it, and not a reserved name. In a domain that ignores case, it
 * has each letter in one case only, and is longer to make up for that. */
struct slice code_generate(const struct settings *settings, struct slice domain,
                           struct arena *arena);

#define BASE62 SLICE("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
