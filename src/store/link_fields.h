/* link_fields.h: every field of a link. One row gives the member of struct link, its SQL column,
 * its JSON in the API and the history, its validation, its part in searches, the CSV, the backup
 * and an import's merge, its option on the command line and its schema in the OpenAPI document.
 *
 * A new row goes at the end of the stored ones: CSV columns and merge digests are kept by position.
 */
#pragma once

#include "base/field.h"
#include "config/domains.h"
#include "routing/rules_json.h"
#include "url/url.h"

enum field_trait {
    SHOWN = 1 << 0,    /* In the API's replies. */
    SETTABLE = 1 << 1, /* Through the API and the command line, by an author, unless: */
    BY_ANYONE = 1 << 2,
    BY_ADMIN = 1 << 3,
    AT_CREATION = 1 << 4, /* And not by an edit. */
    REQUIRED = 1 << 5,    /* It cannot be set to null. */
    IN_HISTORY = 1 << 6,
    IN_CSV = 1 << 7,
    IN_BACKUP = 1 << 8,
    MERGED = 1 << 9, /* By import --sync. */
    BY_WORDS = 1 << 10,
    FOR_REDIRECT = 1 << 11,  /* A lookup reads it. */
    NULLABLE = 1 << 12,      /* 0 or the empty text stands for none, and is NULL in SQL and JSON. */
    MULTILINE = 1 << 13,     /* Text that may have tabs and line breaks. */
    JOINED = 1 << 14,        /* Read with the link, but kept in link_visits or link_checks. */
    INTERNAL = 1 << 15,      /* Null in a reply to a caller who has no key. */
    FOR_SEARCH = 1 << 16,    /* The indexer reads it. */
    FOR_CACHES = 1 << 17,    /* The change poller reads it. */
    AT_EDIT = 1 << 18,       /* The opposite of AT_CREATION. */
    NEEDS_ROUTING = 1 << 19, /* A release from before ROUTING_SCHEMA would serve it wrongly. */
    REVEALS_TARGET = 1 << 20, /* So a password hides it. */
    NEEDS_PEOPLE = 1 << 21,   /* As NEEDS_ROUTING, for PEOPLE_SCHEMA. */
    FOR_CHECKS = 1 << 22,     /* The link checker reads it. */

    SEARCHED = FOR_SEARCH | BY_WORDS,
    FOLLOWED = FOR_SEARCH | FOR_CACHES | FOR_CHECKS,
    EXPORTED = IN_CSV | IN_BACKUP,
    PLAIN = SHOWN | SETTABLE | IN_HISTORY | EXPORTED | MERGED,
    PLAIN_RULE = PLAIN | FOR_REDIRECT | FOR_CHECKS,
    STATE_RULE = PLAIN_RULE | FOR_SEARCH,
    FINDING = SHOWN | IN_BACKUP | NULLABLE,
};

#define ACCESS_SIGNED_IN "signed-in"
#define HEALTH_OK "ok"
#define HEALTH_BROKEN "broken"

/* Counts stay exact as JSON numbers, and cannot overflow when they are added up. */
#define COUNT_MAX INT64_C(1000000000000)

enum { CODE_MAX_BYTES = 255, OWNER_MAX_BYTES = 64 };
enum { TAG_MAX_BYTES = 100, TAGS_MAX = 32, FURTHER_CODES_MAX = 16 };

/* clang-format off */
/*    id, kind, member, SQL column, name, most (for text, in bytes), traits, help */
#define LINK_COLUMNS(X)                                                                            \
    X(DOMAIN, TEXT, key.domain, "domain", "domain", DOMAIN_MAX_BYTES, EXPORTED | FOLLOWED,         \
      "Empty for the default domain.")                                                             \
    X(CODE, TEXT, key.code, "code", "code", CODE_MAX_BYTES, EXPORTED | FOLLOWED | IN_HISTORY,      \
      NULL)                                                                                        \
    LINK_FIELDS(X)

#define LINK_FIELDS(X)                                                                             \
    X(URL, TEXT, target, "target", "url", URL_MAX_BYTES,                                           \
      PLAIN_RULE | FOR_SEARCH | BY_ANYONE | REQUIRED | REVEALS_TARGET,                             \
      "Where it leads: an absolute URL, which is measured once it is encoded.")                    \
    X(TITLE, TEXT, title, "title", "title", 4000, PLAIN | SEARCHED | FOR_CHECKS,                   \
      "A title to find it by.")                                                                    \
    X(TAGS, LIST, tags, "tags", "tags", TAGS_MAX, PLAIN | FOR_SEARCH,                              \
      "Up to 32 tags, of up to 100 bytes each.")                                                   \
    X(OWNER, TEXT, owner, "owner", "owner", OWNER_MAX_BYTES,                                       \
      (PLAIN & ~MERGED) | BY_ADMIN | REQUIRED | FOR_SEARCH,                                        \
      "Whose link it is. Only an admin may set it.")                                               \
    X(CREATED, TIME, created_ms, "created_at", "createdAt", 0, SHOWN | EXPORTED | FOR_SEARCH,      \
      NULL)                                                                                        \
    X(UPDATED, TIME, updated_ms, "updated_at", "updatedAt", 0, SHOWN | EXPORTED, NULL)             \
    X(EXPIRES, TIME, expire_ms, "expire_at", "expireAt", 0, STATE_RULE | NULLABLE | BY_ANYONE,     \
      "When it stops working: a time in the future, such as 2040-06-01T12:00:00Z.")                \
    X(VALID_FROM, TIME, valid_from_ms, "valid_from", "validFrom", 0, STATE_RULE | NULLABLE,        \
      "When it starts working, which must be before it stops.")                                    \
    X(MAX_VISITS, COUNT, max_visits, "max_visits", "maxVisits", COUNT_MAX, STATE_RULE | NULLABLE,  \
      "How many times it may be followed.")                                                        \
    X(USED_VISITS, COUNT, used_visits, "used_visits", "usedVisits", INT64_MAX,                     \
      EXPORTED | FOR_SEARCH, NULL)                                                                 \
    X(REDIRECT_STATUS, COUNT, redirect_status, "redirect_status", "redirectStatus", 308,           \
      PLAIN_RULE | NULLABLE, "301, 302, 307 or 308, instead of the setting.")                      \
    X(FORWARD_QUERY, FLAG, forward_query, "forward_query", "forwardQuery", 0, PLAIN_RULE,          \
      "Pass the visitor's query on to the target.")                                                \
    X(DISABLED, FLAG, disabled, "disabled", "disabled", 0, STATE_RULE,                             \
      "Turn visitors away. An admin who does so to another owner's link bans it.")                 \
    X(BANNED, FLAG, banned, "banned", "banned", 0, PLAIN & ~SETTABLE,                              \
      "Disabled by an admin; an author cannot undo it.")                                           \
    X(PASSWORD, SECRET, password_hash, "password_hash", "hasPassword", 0,                          \
      SHOWN | IN_HISTORY | IN_CSV | FOR_REDIRECT | FOR_SEARCH | FOR_CHECKS, NULL)                  \
    X(VISITS, COUNT, visits, "visits", "visits", 2 * COUNT_MAX, SHOWN | EXPORTED | JOINED, NULL)   \
    X(BOT_VISITS, COUNT, bot_visits, "bot_visits", "botVisits", 2 * COUNT_MAX,                     \
      SHOWN | EXPORTED | JOINED, NULL)                                                             \
    X(ID, COUNT, id, "id", NULL, 0, FOR_REDIRECT | FOLLOWED,                                       \
      "The number of the change that created it.")                                                 \
    X(CHANGE, COUNT, change, "change_no", NULL, 0, FOLLOWED, "The number of its last change.")     \
    X(CREATED_BY, TEXT, created_by, "created_by", "createdBy", 128, IN_BACKUP, NULL)               \
    X(DELETED, FLAG, deleted, "deleted", "deleted", 0,                                             \
      IN_HISTORY | IN_BACKUP | FOR_REDIRECT | FOR_SEARCH | FOR_CHECKS, NULL)                       \
    X(FREED, FLAG, freed, "freed", "freed", 0, IN_HISTORY | IN_BACKUP,                             \
      "Anyone may take the deleted code.")                                                         \
    X(EDITED, FLAG, edited, "edited", NULL, 0, FOR_CACHES,                                         \
      "A cache may hold an older value of its key.")                                               \
    X(REQUEST_KEY, WIDE, request_key, "request_key", "requestKey", 0, IN_BACKUP | NULLABLE,        \
      "A digest of the Idempotency-Key that created it,")                                          \
    X(REQUEST_DIGEST, WIDE, request_digest, "request_digest", "requestDigest", 0,                  \
      IN_BACKUP | NULLABLE, "and of what that request asked for.")                                 \
    X(OLD_TERMS, TEXT, old_terms, "terms", NULL, 0, 0, "For store/old_index.h,")                   \
    X(OLD_HOST, TEXT, old_host, "host", NULL, 0, 0, "and empty once that is dropped.")             \
    X(NOTES, TEXT, notes, "notes", "notes", 4000, PLAIN | SEARCHED | MULTILINE | INTERNAL,         \
      "Free text for the team, which visitors never see.")                                         \
    X(RULES, JSON, rules, "rules", "rules", RULES_MAX_BYTES,                                       \
      STATE_RULE | NEEDS_ROUTING | REVEALS_TARGET,                                                 \
      "Up to 32 rules that send some visitors elsewhere. The first that matches wins.")            \
    X(FORWARD_PATH, FLAG, forward_path, "forward_path", "forwardPath", 0,                          \
      PLAIN_RULE | NEEDS_ROUTING,                                                                  \
      "Add what follows the code to the target's path, or put it in place of {path}.")             \
    X(CONFIRM, FLAG, confirm, "confirm", "confirm", 0, PLAIN_RULE | NEEDS_ROUTING,                 \
      "Show a page with a Continue button, which a mail scanner does not press.")                  \
    X(FURTHER_CODES, LIST, further_codes, "further_codes", "furtherCodes", FURTHER_CODES_MAX,      \
      (PLAIN & ~MERGED) | FOR_SEARCH | NEEDS_ROUTING, "Up to 16 other codes that lead to it.")     \
    X(MAIN_CODE, TEXT, main_code, "main_code", NULL, 0, FOR_REDIRECT | FOR_SEARCH,                 \
      "Only in the row of a further code: the code of its link. See links/further_codes.h.")   \
    X(TEAM, TEXT, team, "team", "team", 64, PLAIN | FOR_SEARCH | INTERNAL | NEEDS_PEOPLE,          \
      "The team whose authors may read and edit it.")                                              \
    X(ACCESS, TEXT, access, "access", "access", 16, PLAIN_RULE | NEEDS_PEOPLE,                     \
      "signed-in, to have it work only for people who are signed in, or public.")                  \
    X(HEALTH, TEXT, health, "health", "health", 8, FINDING | FOR_SEARCH | FOR_CHECKS, NULL)        \
    X(BROKEN_SINCE, TIME, broken_since_ms, "broken_since", "brokenSince", 0, FINDING,              \
      "When it was found broken. After an edit this stays until a check succeeds.")                \
    X(BROKEN_URL, TEXT, broken_url, "broken_url", "brokenUrl", URL_MAX_BYTES,                      \
      FINDING | REVEALS_TARGET,                                                                    \
      "While it is broken: the target that fails, which may be a rule's.")                         \
    X(BROKEN_STATUS, COUNT, broken_status, "broken_status", "brokenStatus", 599, FINDING,          \
      "The HTTP status with which that fails, if there is one.")                                   \
    X(BROKEN_REASON, TEXT, broken_reason, "broken_reason", "brokenReason", 400,                    \
      FINDING | REVEALS_TARGET, "How it fails, in words for people.")                              \
    X(CHECKED, TIME, checked_ms, "checked_at", "checkedAt", 0, SHOWN | NULLABLE | JOINED,          \
      "When its targets were last checked.")                                                       \
    X(CHECK_REMARK, TEXT, check_remark, "check_remark", "checkRemark", 400,                        \
      SHOWN | JOINED | REVEALS_TARGET, "Why that check did not simply succeed, for people.")       \
    X(TITLE_FETCHED, FLAG, has_fetched_title, "title_fetched", "titleFetched", 0,                  \
      IN_BACKUP | NULLABLE, "Its title is its page's, and nobody has chosen it.")

/* What a caller may also send. links/input.c has a reader for each; the slow one comes last. */
#define LINK_INPUTS(X)                                                                             \
    X(ALIAS, TEXT, "alias", CODE_MAX_BYTES, AT_CREATION,                                           \
      "The code to use instead of a random one, of up to 64 characters.")                          \
    X(RENAME, TEXT, "rename", CODE_MAX_BYTES, AT_EDIT,                                             \
      "A new code, as for an alias. The present one becomes a further code.")                      \
    X(DOMAIN, TEXT, "domain", URL_MAX_BYTES, AT_CREATION,                                          \
      "Its domain, if that is not the default one.")                                               \
    X(REUSE, FLAG, "reuse", 0, AT_CREATION,                                                        \
      "If the owner has a link to this target already, answer with that.")                         \
    X(PASSWORD, SECRET, "password", 256, 0, "What visitors must enter.")
/* clang-format on */

#define AS_FIELD_ID(id, ...) FIELD_##id,
#define AS_INPUT_ID(id, ...) INPUT_##id,
enum field_id { LINK_COLUMNS(AS_FIELD_ID) LINK_INPUTS(AS_INPUT_ID) FIELD_COUNT };

struct link_key {
    struct slice domain, code;
};

/* A row. A time or number that is not set is 0. */
#define AS_MEMBER(id, kind, member, ...) field_##kind member;
struct link {
    struct link_key key;
    LINK_FIELDS(AS_MEMBER)
};

#define AS_LINK_FIELD(id, kind, member, column, name, max, traits, help) \
    { name, KIND_##kind, offsetof(struct link, member), max, traits, column, help },

extern const struct field link_fields[FIELD_COUNT];

/* Declares field, and loops over the rows that have all of those traits. */
#define FOR_LINK_FIELDS(field, wanted)                                                        \
    for (const struct field *field = link_fields; field < link_fields + FIELD_COUNT; field++) \
        if ((field->traits & (wanted)) == (wanted))

/* Whether text has only characters that the field may hold. */
bool link_field_accepts(const struct field *field, struct slice text);
