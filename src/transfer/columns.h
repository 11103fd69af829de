/* columns.h: which column of a table holds what, and which program wrote it. Headers are compared
 * by their letters and digits alone, in any case. */
#pragma once

#include "base/arena.h"
#include "base/status.h"

/* In the order, and by the names, of Runnel's own CSV, which ends before COLUMN_CUSTOM_URL. */
#define COLUMNS(X)                       \
    X(SHORT_URL, "shortUrl")             \
    X(DOMAIN, "domain")                  \
    X(CODE, "code")                      \
    X(URL, "url")                        \
    X(TITLE, "title")                    \
    X(TAGS, "tags")                      \
    X(OWNER, "owner")                    \
    X(CREATED, "createdAt")              \
    X(UPDATED, "updatedAt")              \
    X(EXPIRES, "expireAt")               \
    X(VALID_FROM, "validFrom")           \
    X(MAX_VISITS, "maxVisits")           \
    X(USED_VISITS, "usedVisits")         \
    X(REDIRECT_STATUS, "redirectStatus") \
    X(FORWARD_QUERY, "forwardQuery")     \
    X(DISABLED, "disabled")              \
    X(BANNED, "banned")                  \
    X(PASSWORD, "hasPassword")           \
    X(VISITS, "visits")                  \
    X(BOT_VISITS, "botVisits")           \
    X(CUSTOM_URL, "customUrl")           \
    X(STATUS, "status")

#define AS_ID(id, name) COLUMN_##id,
enum column { COLUMNS(AS_ID) COLUMN_COUNT };
#undef AS_ID

enum { COLUMNS_EXPORTED = COLUMN_CUSTOM_URL };

/* The column that a file of rejected rows adds. */
#define COLUMN_OF_PROBLEMS SLICE("importProblem")

const char *column_name(enum column column);

/* What the user says columns hold: a header, a position from 1, or nothing for "no column". */
struct column_map {
    bool given[COLUMN_COUNT];
    struct slice header[COLUMN_COUNT];
};

/* Adds "NAME=HEADER,NAME=HEADER" to *map, which borrows from it. */
MUST_CHECK enum status columns_read_map(struct slice text, struct error *error,
                                        struct column_map *map);

struct dialect {
    const char *name;
    const char *marks[2]; /* Headers that give it away. */
    const char *tag_separators;
    bool verbatim;      /* Codes and titles need no tidying. */
    bool spells_null;   /* A title that reads NULL is none. */
    const char *caveat; /* What its files do not tell; may be NULL. */
};

struct columns {
    size_t position[COLUMN_COUNT]; /* From 1; 0 if there is no such column. */
    size_t known;                  /* How many were found by their names. */
    const struct dialect *dialect;
};

struct columns columns_recognise(struct slices header, const struct column_map *map);

/* ST_INVALID if a column of the map is missing, or a header that is used occurs twice. */
MUST_CHECK enum status columns_check(const struct columns *columns, struct slices header,
                                     const struct column_map *map, struct error *error);

/* Whether header names a column of targets. */
bool columns_is_url_header(struct slice header);

/* The headers that nothing is read from, with commas between them. */
struct slice columns_unused(const struct columns *columns, struct slices header,
                            struct arena *arena);
