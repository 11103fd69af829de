#include "transfer/backup_form.h"

#include "config/domains.h"
#include "keys/keys.h"
#include "links/code.h"
#include "links/fields.h"
#include "transfer/entry.h"

/* The widths of the columns that only Runnel itself fills. */
enum { WORD_BYTES = 16, CALLER_BYTES = 128, PASSWORD_HASH_BYTES = 128, DIGESTS_BYTES = 255 };

#define AT(path) offsetof(struct backup_line, path)

/* clang-format off */
static const struct member start_members[] = { { "version", COUNT, AT(number), INT32_MAX }, { 0 } };

static const struct member key_members[] = {
    { "id",             TEXT,    AT(key.id),               WORD_BYTES },
    { "digest",         DIGEST,  AT(key.digest),           0 },
    { "owner",          TEXT,    AT(key.owner),            OWNER_MAX_BYTES },
    { "role",           TEXT,    AT(key.role),             WORD_BYTES },
    { "label",          TEXT,    AT(key.label),            LABEL_MAX_BYTES },
    { "yourlsToken",    TEXT,    AT(key.yourls_token),     TOKEN_MAX_BYTES },
    { "createdAt",      TIME,    AT(key.created_ms),       0 },
    { "revokedAt",      TIME,    AT(key.revoked_ms),       0 },
    { 0 },
};

#define LINK_NAME                                                              \
    { "domain",         TEXT,    AT(link.key.domain),      DOMAIN_MAX_BYTES }, \
    { "code",           TEXT,    AT(link.key.code),        CODE_MAX_BYTES },   \
    { "createdAt",      TIME,    AT(link.created_ms),      0 }

static const struct member link_members[] = {
    LINK_NAME,
    { "updatedAt",      TIME,    AT(link.updated_ms),      0 },
    { "url",            TEXT,    AT(link.target),          ROW_MAX_BYTES },
    { "title",          TEXT,    AT(link.title),           TITLE_MAX_BYTES },
    { "tags",           TAGS,    AT(link.tags),            0 },
    { "owner",          TEXT,    AT(link.owner),           OWNER_MAX_BYTES },
    { "createdBy",      TEXT,    AT(link.created_by),      CALLER_BYTES },
    { "passwordHash",   TEXT,    AT(link.password_hash),   PASSWORD_HASH_BYTES },
    { "expireAt",       TIME,    AT(link.expire_ms),       0 },
    { "validFrom",      TIME,    AT(link.valid_from_ms),   0 },
    { "maxVisits",      COUNT,   AT(link.max_visits),      INT64_MAX },
    { "usedVisits",     COUNT,   AT(link.used_visits),     INT64_MAX },
    { "redirectStatus", COUNT,   AT(link.redirect_status), 308 },
    { "forwardQuery",   FLAG,    AT(link.forward_query),   0 },
    { "disabled",       FLAG,    AT(link.disabled),        0 },
    { "banned",         FLAG,    AT(link.banned),          0 },
    { "deleted",        FLAG,    AT(link.deleted),         0 },
    { "freed",          FLAG,    AT(link.freed),           0 },
    { "requestKey",     WIDE,    AT(link.request_key),     0 },
    { "requestDigest",  WIDE,    AT(link.request_digest),  0 },
    { "visits",         COUNT,   AT(link.visits),          2 * ENTRY_COUNT_MAX },
    { "botVisits",      COUNT,   AT(link.bot_visits),      2 * ENTRY_COUNT_MAX },
    { "source",         BYTES,   AT(origin.digests),       DIGESTS_BYTES },
    { "sourceVisits",   COUNT,   AT(origin.visits),        ENTRY_COUNT_MAX },
    { "sourceBotVisits", COUNT,  AT(origin.bot_visits),    ENTRY_COUNT_MAX },
    { "sourceLogEnd",   COUNT,   AT(origin.log_end),       INT64_MAX },
    { "sourceLogRead",  COUNT,   AT(origin.log_read),      INT64_MAX },
    { 0 },
};

static const struct member edit_members[] = {
    LINK_NAME,
    { "number",         COUNT,   AT(number),               INT64_MAX },
    { "at",             TIME,    AT(edit.at_ms),           0 },
    { "by",             TEXT,    AT(edit.by),              CALLER_BYTES },
    { "action",         TEXT,    AT(edit.action),          WORD_BYTES },
    { "previous",       TEXT,    AT(edit.previous),        ROW_MAX_BYTES },
    { 0 },
};

static const struct member day_members[] = {
    LINK_NAME,
    { "day",            TIME,    AT(day_ms),               0 },
    { "counts",         ROLLUPS, AT(rollups),              0 },
    { 0 },
};

static const struct member end_members[] = { { "lines", COUNT, AT(number), INT64_MAX }, { 0 } };

const struct backup_form backup_forms[LINE_TYPES] = {
    { BACKUP_MARK, start_members }, { "key", key_members }, { "link", link_members },
    { "edit", edit_members },       { "day", day_members }, { "end", end_members },
};
/* clang-format on */
