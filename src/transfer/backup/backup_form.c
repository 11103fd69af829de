#include "transfer/backup/backup_form.h"

#include "auth/keys.h"
#include "auth/user_input.h"
#include "config/domains.h"
#include "config/limits.h"
#include "limit/quota.h"
#include "links/code.h"
#include "transfer/formats/read_buffer.h"

/* The widths of the columns that only Runnel itself fills. */
enum {
    WORD_BYTES = 16,
    ACTION_BYTES = 32,
    CALLER_BYTES = 128,
    PASSWORD_HASH_BYTES = 128,
    DIGESTS_BYTES = 255
};

/* clang-format off */
#define M(name, kind, path, max) \
    { name, KIND_##kind, offsetof(struct backup_line, path), max, IN_BACKUP, NULL, NULL }
#define FORM(name, members) { name, members, COUNT_OF(members) }

static const struct field start_members[] = { M("version", COUNT, number, INT32_MAX) };

static const struct field key_members[] = {
    M("id",             TEXT,    key.id,               WORD_BYTES),
    M("digest",         DIGEST,  key.digest,           0),
    M("owner",          TEXT,    key.owner,            OWNER_MAX_BYTES),
    M("role",           TEXT,    key.role,             WORD_BYTES),
    M("label",          TEXT,    key.label,            LABEL_MAX_BYTES),
    M("yourlsToken",    TEXT,    key.yourls_token,     TOKEN_MAX_BYTES),
    M("createdAt",      TIME,    key.created_ms,       0),
    M("revokedAt",      TIME,    key.revoked_ms,       0),
    M("expireAt",       TIME,    key.expire_ms,        0),
    M("domains",        LIST,    key.domains,          KEY_DOMAINS_MAX),
    M("buckets",        LIST,    key.buckets,          KEY_BUCKETS_MAX),
};

static const struct field user_members[] = {
    M("name",           TEXT,    user.name,            OWNER_MAX_BYTES),
    M("role",           TEXT,    user.role,            WORD_BYTES),
    M("teams",          LIST,    user.teams,           TEAMS_MAX),
    M("email",          TEXT,    user.email,           EMAIL_MAX_BYTES),
    M("passwordHash",   TEXT,    user.password_hash,   PASSWORD_HASH_BYTES),
    M("issuer",         TEXT,    user.issuer,          ISSUER_MAX_BYTES),
    M("subject",        TEXT,    user.subject,         SUBJECT_MAX_BYTES),
    M("disabled",       FLAG,    user.disabled,        0),
    M("createdAt",      TIME,    user.created_ms,      0),
    M("signedInAt",     TIME,    user.signed_in_ms,    0),
};

static const struct field audit_members[] = {
    M("at",             TIME,    audit.at_ms,          0),
    M("serial",         WIDE,    audit.serial,         0),
    M("by",             TEXT,    audit.by,             CALLER_BYTES),
    M("action",         TEXT,    audit.action,         ACTION_BYTES),
    M("subject",        TEXT,    audit.subject,        OWNER_MAX_BYTES),
    M("details",        TEXT,    audit.details,        UINT16_MAX),
};

#define LINK_NAME                                                              \
    M("domain",         TEXT,    link.key.domain,      DOMAIN_MAX_BYTES), \
    M("code",           TEXT,    link.key.code,        CODE_MAX_BYTES),   \
    M("createdAt",      TIME,    link.created_ms,      0)

static const struct field link_members[] = {
    LINK_COLUMNS(AS_LINK_FIELD)
    M("passwordHash",   TEXT,    link.password_hash,   PASSWORD_HASH_BYTES),
    M("source",         BYTES,   origin.digests,       DIGESTS_BYTES),
    M("sourceVisits",   COUNT,   origin.visits,        COUNT_MAX),
    M("sourceBotVisits", COUNT,  origin.bot_visits,    COUNT_MAX),
    M("sourceLogEnd",   COUNT,   origin.log_end,       INT64_MAX),
    M("sourceLogRead",  COUNT,   origin.log_read,      INT64_MAX),
    M("sourceProgram",  TEXT,    origin.program,       WORD_BYTES),
    M("sourceOwner",    TEXT,    origin.owner,         OWNER_MAX_BYTES),
    M("sourcePassword", COUNT,   origin.password_digest, UINT32_MAX),
    M("sourceImportedAt", TIME,  origin.first_import_ms, 0),
};

static const struct field edit_members[] = {
    LINK_NAME,
    M("number",         COUNT,   number,               INT64_MAX),
    M("at",             TIME,    edit.at_ms,           0),
    M("by",             TEXT,    edit.by,              CALLER_BYTES),
    M("action",         TEXT,    edit.action,          WORD_BYTES),
    M("previous",       TEXT,    edit.previous,        ROW_MAX_BYTES),
};

static const struct field day_members[] = {
    LINK_NAME,
    M("day",            TIME,    day_ms,               0),
    M("before",         COUNT,   before,               INT64_MAX),
    M("counts",         OLD_COUNTS, counts,            0),
    M("groups",         GROUPS,  groups,               0),
};

static const struct field plan_members[] = {
    M("name",           TEXT,    plan.name,            PLAN_NAME_MAX_BYTES),
    M("rate",           TEXT,    plan.rate,            PLAN_TEXT_MAX_BYTES),
    M("burst",          COUNT,   plan.burst,           LIMIT_BURST_MAX),
    M("quota",          TEXT,    plan.quota,           PLAN_TEXT_MAX_BYTES),
    M("timeZone",       TEXT,    plan.time_zone,       PLAN_TEXT_MAX_BYTES),
    M("updatedAt",      TIME,    plan.updated_ms,      0),
};

#define CLIENT_ON_PLAN(part)                                                   \
    M("client",         BYTES,   part.client,          CLIENT_MAX_BYTES),      \
    M("kind",           TEXT,    part.kind,            WORD_BYTES),            \
    M("rule",           TEXT,    part.rule,            LIMIT_NAME_MAX_BYTES),  \
    M("key",            TEXT,    part.shown_key,       CLIENT_SHOWN_MAX_BYTES),     \
    M("label",          TEXT,    part.label,           ASSIGNMENT_LABEL_MAX_BYTES), \
    M("plan",           TEXT,    part.plan,            PLAN_NAME_MAX_BYTES)

static const struct field assignment_members[] = {
    CLIENT_ON_PLAN(assignment),
    M("until",          TIME,    assignment.until_ms,  0),
    M("updatedAt",      TIME,    assignment.updated_ms, 0),
};

static const struct field level_members[] = {
    M("client",         BYTES,   level.client,         CLIENT_MAX_BYTES),
    M("period",         COUNT,   level.period,         INT32_MAX),
    M("used",           COUNT,   level.used,           100 * QUOTA_MAX),
    M("peak",           COUNT,   level.peak,           100 * QUOTA_MAX),
    M("emptyAt",        TIME,    level.empty_at_ms,    0),
    M("intervalNs",     WIDE,    level.drip_ns,        0),
    M("keepUntil",      TIME,    level.keep_until_ms,  0),
};

static const struct field usage_members[] = {
    M("day",            TIME,    day_ms,               0),
    CLIENT_ON_PLAN(usage),
    M("used",           COUNT,   usage.used,           INT64_MAX / 2),
};

static const struct field webhook_members[] = {
    M("id",             TEXT,    webhook.id,           WEBHOOK_ID_MAX_BYTES),
    M("url",            TEXT,    webhook.url,          WEBHOOK_URL_MAX_BYTES),
    M("label",          TEXT,    webhook.label,        WEBHOOK_LABEL_MAX_BYTES),
    M("events",         LIST,    webhook.events,       WEBHOOK_EVENTS_MAX_BYTES),
    M("format",         TEXT,    webhook.format,       WORD_BYTES),
    M("secret",         TEXT,    webhook.secret,       WEBHOOK_SECRET_MAX_BYTES),
    M("disabled",       FLAG,    webhook.disabled,     0),
    M("createdAt",      TIME,    webhook.created_ms,   0),
};

static const struct field end_members[] = { M("lines", COUNT, number, INT64_MAX) };

const struct backup_form backup_forms[LINE_TYPES] = {
    FORM(BACKUP_MARK, start_members), FORM("key", key_members),   FORM("user", user_members),
    FORM("link", link_members),       FORM("edit", edit_members), FORM("day", day_members),
    FORM("audit", audit_members),     FORM("plan", plan_members),
    FORM("assignment", assignment_members), FORM("level", level_members),
    FORM("usage", usage_members),     FORM("webhook", webhook_members),
    FORM("end", end_members),
};
/* clang-format on */
