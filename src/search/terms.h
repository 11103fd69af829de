/* terms.h: what a link can be found by.
 *
 * A word is a run of letters and digits, or one ideograph: in lower case, without accents, and cut
 * to WORD_MAX_BYTES. Other terms start with a sign. The index stores what terms_of yields, so a
 * change to that needs a migration that has the volumes built again. */
#pragma once

#include "store/links.h"

enum {
    WORD_MAX_BYTES = 32,
    FIELD_WORDS_MAX = 64,  /* Further words of a title or the like are not indexed, */
    TARGET_WORDS_MAX = 32, /* nor those after the host. Those of its last HOST_MAX_BYTES all are. */
    TAG_WORDS_MAX = 128,   /* Of all of a link's tags. */
    RULE_WORDS_MAX = 8,    /* That each URL of a rule adds. */
    HOST_MAX_BYTES = 255,  /* More than any name in DNS has. */
    TERM_MAX_BYTES = 300,
};

#define TERM_CODE "="
#define TERM_OWNER "~"
#define TERM_TEAM "&"
#define TERM_HOST "/" /* See terms_host. */
#define TERM_TAG "#"
#define TERM_DOMAIN "@"
#define TERM_DISABLED "!disabled"
#define TERM_DELETED "!deleted"
#define TERM_MAX_VISITS "!max"
#define TERM_HEALTH "!health"
#define TERM_EXPIRES "!until"
#define TERM_VALID_FROM "!from"

/* Ends each term that comes from the target of a link with a password. */
#define TERM_PROTECTED "\x01"

/* The link's distinct terms, each between newlines. Reads only fields that are FOR_SEARCH. */
struct slice terms_of(const struct link *link, struct arena *arena);

/* Sets the fields that store/old_index.h needs. */
void terms_set_old_fields(struct link *link, struct arena *arena);

/* Its labels from the last to the first, each followed by a dot, so that a host's term starts
 * with its parent's. */
struct slice terms_host(struct slice host, struct arena *arena);

/* The words of text, which need not be valid UTF-8. */
struct slices terms_words(struct slice text, struct arena *arena);

/* A marker with a time. Those of one marker sort by their time. */
struct slice terms_timed(const char *marker, int64_t unix_ms, struct arena *arena);
