/* terms.h: what a link can be found by. Each term costs a row whenever a link is stored.
 *
 * A word is a run of letters and digits, or one ideograph: in lower case, without accents, and cut
 * to WORD_MAX_BYTES. Other terms start with a sign: tags, and the properties that few links have.
 */
#pragma once

#include "store/links.h"

enum {
    WORD_MAX_BYTES = 32,
    FIELD_WORDS_MAX = 64,  /* Further words of a title or the like are not indexed, */
    TARGET_WORDS_MAX = 32, /* nor those after the host. Those of link_host_tail all are. */
};

#define TERM_TAG "#"
#define TERM_DOMAIN "@"
#define TERM_DISABLED "!disabled"
#define TERM_DELETED "!deleted"
#define TERM_MAX_VISITS "!max"
#define TERM_EXPIRES "!until"
#define TERM_VALID_FROM "!from"

/* The link's distinct terms, each between newlines. Those that only its target has come last,
 * after an empty line, so that a search can be kept from them. */
struct slice terms_of(const struct link *link, struct arena *arena);

/* About how many those are, in far less time. */
size_t terms_estimate(const struct link *link);

/* The words of text, which need not be valid UTF-8. */
struct slices terms_words(struct slice text, struct arena *arena);

#define TERM_TIME_MAX INT64_C(0xffffffffffff) /* Past the year 9999. */

/* A marker with a time. Those of one marker sort by their time. */
struct slice terms_timed(const char *marker, int64_t unix_ms, struct arena *arena);
