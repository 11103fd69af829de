#include "transfer/backup.h"

#include <sodium.h>
#include <string.h>

#include "base/rfc3339.h"
#include "links/fields.h"
#include "transfer/entry.h"

enum kind {
    TEXT, /* One line of up to max bytes. */
    TAGS, /* An array, for lines of text. */
    TIME,
    COUNT, /* Up to max. */
    FLAG,
    WIDE,    /* 64 bits, as a string: many readers of JSON round such numbers. */
    BYTES,   /* In hex. */
    DIGEST,  /* A struct hash, in hex. */
    ROLLUPS, /* An array of [kind, value, count]. */
};

struct member {
    const char *name; /* NULL ends a list. */
    enum kind kind;
    size_t offset;
    int64_t max;
};

#define AT(path) offsetof(struct backup_line, path)

/* clang-format off */
static const struct member start_members[] = { { "version", COUNT, AT(number), INT32_MAX }, { 0 } };

static const struct member key_members[] = {
    { "id",             TEXT,    AT(key.id),               16 },
    { "digest",         DIGEST,  AT(key.digest),           sizeof(struct hash) },
    { "owner",          TEXT,    AT(key.owner),            64 },
    { "role",           TEXT,    AT(key.role),             16 },
    { "label",          TEXT,    AT(key.label),            255 },
    { "yourlsToken",    TEXT,    AT(key.yourls_token),     64 },
    { "createdAt",      TIME,    AT(key.created_ms),       0 },
    { "revokedAt",      TIME,    AT(key.revoked_ms),       0 },
    { 0 },
};

#define LINK_NAME                                              \
    { "domain",         TEXT,    AT(link.key.domain),      253 }, \
    { "code",           TEXT,    AT(link.key.code),        255 }, \
    { "createdAt",      TIME,    AT(link.created_ms),      0 }

static const struct member link_members[] = {
    LINK_NAME,
    { "updatedAt",      TIME,    AT(link.updated_ms),      0 },
    { "url",            TEXT,    AT(link.target),          ROW_MAX_BYTES },
    { "title",          TEXT,    AT(link.title),           TITLE_MAX_BYTES },
    { "tags",           TAGS,    AT(link.tags),            0 },
    { "owner",          TEXT,    AT(link.owner),           64 },
    { "createdBy",      TEXT,    AT(link.created_by),      128 },
    { "passwordHash",   TEXT,    AT(link.password_hash),   128 },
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
    { "source",         BYTES,   AT(origin.digests),       255 },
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
    { "by",             TEXT,    AT(edit.by),              128 },
    { "action",         TEXT,    AT(edit.action),          16 },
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

static const struct {
    const char *name;
    const struct member *members;
} types[LINE_TYPES] = {
    { BACKUP_MARK, start_members }, { "key", key_members }, { "link", link_members },
    { "edit", edit_members },       { "day", day_members }, { "end", end_members },
};
/* clang-format on */

static void write_hex(json_object *object, const char *name, struct slice bytes,
                      struct arena *arena)
{
    struct text hex = text_in(arena);

    text_hex(&hex, bytes);
    json_add_text(object, name, text_slice(&hex));
}

static void write_tags(json_object *array, struct slice tags)
{
    while (tags.len > 0)
        json_add_text(array, NULL, slice_cut(&tags, '\n'));
}

static void write_rollups(json_object *array, const struct rollups *rollups)
{
    for (size_t i = 0; i < rollups->count; i++) {
        json_object *triple = json_add_array(array, NULL);
        json_add_str(triple, NULL, rollup_kind_name(rollups->items[i].kind));
        json_add_text(triple, NULL, rollups->items[i].value);
        json_add_int(triple, NULL, rollups->items[i].count);
    }
}

static bool is_set(enum kind kind, const void *value)
{
    if (kind == TEXT || kind == TAGS || kind == BYTES)
        return ((const struct slice *)value)->len > 0;
    if (kind == TIME || kind == COUNT || kind == WIDE)
        return *(const int64_t *)value != 0;
    return kind != FLAG || *(const bool *)value;
}

static void write_member(json_object *object, const struct member *member, const void *value,
                         struct arena *arena)
{
    const char *name = member->name;
    const struct slice *text = value;
    const int64_t *number = value;

    switch (member->kind) {
    case TEXT:
        return json_add_text(object, name, *text);
    case TAGS:
        return write_tags(json_add_array(object, name), *text);
    case TIME:
        return json_add_time(object, name, *number);
    case COUNT:
        return json_add_int(object, name, *number);
    case FLAG:
        return json_add_bool(object, name, true);
    case WIDE:
        return json_add_text(object, name, text_format(arena, "%lld", (long long)*number));
    case BYTES:
        return write_hex(object, name, *text, arena);
    case DIGEST:
        return write_hex(object, name, (struct slice){ value, sizeof(struct hash) }, arena);
    case ROLLUPS:
        return write_rollups(json_add_array(object, name), value);
    }
}

void backup_write(const struct backup_line *line, struct text *text)
{
    struct arena arena = { 0 };
    json_object *object = json_root_object(&arena);

    json_add_str(object, "type", types[line->type].name);
    for (const struct member *member = types[line->type].members; member->name; member++)
        if (is_set(member->kind, (const char *)line + member->offset))
            write_member(object, member, (const char *)line + member->offset, &arena);
    text_add(text, json_write(object));
    text_char(text, '\n');
    arena_free(&arena);
}

static enum status read_text(struct task *task, json_object *json, int64_t max, struct slice *out)
{
    struct slice text;

    TRY(json_as_text(json, task->error, &text));
    if (text.len > (size_t)max || slice_until(text, "\t\r\n").len < text.len ||
        slice_has(text, '\0'))
        return error_set(task->error, ST_INVALID, "must be one line of up to %d bytes", (int)max);
    *out = arena_copy(task->arena, text);
    return ST_OK;
}

static enum status read_hex(struct task *task, struct slice hex, size_t max, void *bytes,
                            size_t *len)
{
    if (sodium_hex2bin(bytes, max, hex.ptr, hex.len, NULL, len, NULL) != 0)
        return error_set(task->error, ST_INVALID, "must be up to %zu bytes in hex", max);
    return ST_OK;
}

static enum status count_items(struct task *task, json_object *json, size_t *out)
{
    if (!json_object_is_type(json, json_type_array))
        return error_set(task->error, ST_INVALID, "must be an array");
    *out = json_object_array_length(json);
    return ST_OK;
}

static enum status read_tags(struct task *task, json_object *json, struct slice *out)
{
    struct link link = { 0 };
    size_t count = 0;

    TRY(count_items(task, json, &count));
    for (size_t i = 0; i < count; i++) {
        struct slice tag = { 0 };
        TRY(read_text(task, json_object_array_get_idx(json, i), TAG_MAX_BYTES, &tag));
        TRY(fields_add_tag(task, tag, &link));
    }
    *out = link.tags;
    return ST_OK;
}

static enum status read_rollup(struct task *task, json_object *triple, struct rollup *out)
{
    struct slice kind;
    size_t count = 0;

    TRY(count_items(task, triple, &count));
    if (count != 3 ||
        json_as_text(json_object_array_get_idx(triple, 0), task->error, &kind) != ST_OK ||
        !rollup_kind_parse(kind, &out->kind))
        return error_set(task->error, ST_INVALID, "each must be [kind, value, count]");
    TRY(read_text(task, json_object_array_get_idx(triple, 1), ROLLUP_VALUE_MAX_BYTES, &out->value));
    return json_as_int(json_object_array_get_idx(triple, 2), 1, ENTRY_COUNT_MAX, task->error,
                       &out->count);
}

static enum status read_rollups(struct task *task, json_object *json, struct rollups *out)
{
    TRY(count_items(task, json, &out->count));
    out->items = arena_new(task->arena, struct rollup, out->count);
    for (size_t i = 0; i < out->count; i++)
        TRY(read_rollup(task, json_object_array_get_idx(json, i), &out->items[i]));
    return ST_OK;
}

static enum status read_encoded(struct task *task, json_object *json, const struct member *member,
                                void *out)
{
    struct slice text, *bytes = out;
    size_t len;

    TRY(json_as_text(json, task->error, &text));
    if (member->kind == TIME)
        return rfc3339_parse(text, task->error, out);
    if (member->kind == WIDE)
        return slice_to_int(text, out) ? ST_OK
                                       : error_set(task->error, ST_INVALID, "must be digits");
    if (member->kind == DIGEST)
        return read_hex(task, text, sizeof(struct hash), out, &len);

    char *room = arena_take(task->arena, text.len / 2);
    bytes->ptr = room;
    return read_hex(task, text,
                    text.len / 2 < (size_t)member->max ? text.len / 2 : (size_t)member->max, room,
                    &bytes->len);
}

static enum status read_member(struct task *task, json_object *json, const struct member *member,
                               void *out)
{
    switch (member->kind) {
    case TEXT:
        return read_text(task, json, member->max, out);
    case TAGS:
        return read_tags(task, json, out);
    case COUNT:
        return json_as_int(json, 0, member->max, task->error, out);
    case FLAG:
        return json_as_bool(json, task->error, out);
    case ROLLUPS:
        return read_rollups(task, json, out);
    default:
        return read_encoded(task, json, member, out);
    }
}

static enum status read_object(struct task *task, json_object *object, struct backup_line *out)
{
    const char *type = json_object_get_string(json_object_object_get(object, "type"));
    json_object_iter given;

    for (out->type = 0; out->type < LINE_TYPES; out->type++)
        if (type && strcmp(type, types[out->type].name) == 0)
            break;
    if (out->type == LINE_TYPES)
        return error_set(task->error, ST_INVALID, "the line has no type that this Runnel knows");

    json_object_object_foreachC (object, given) {
        const struct member *member = types[out->type].members;
        while (member->name && strcmp(member->name, given.key) != 0)
            member++;
        if (!member->name && strcmp(given.key, "type") != 0)
            return error_in(task->error, given.key, ST_INVALID, "unknown member");
        if (member->name && given.val)
            TRY(error_blame(task->error, given.key,
                            read_member(task, given.val, member, (char *)out + member->offset)));
    }
    return ST_OK;
}

enum status backup_read(struct task *task, struct slice text, struct backup_line *out)
{
    struct arena document = { 0 };
    json_object *object;
    enum status status = json_parse(text, &document, task->error, &object);

    *out = (struct backup_line){ .type = LINE_TYPES };
    status = status == ST_OK ? read_object(task, object, out)
                             : error_set(task->error, status, "the line %s", task->error->detail);
    arena_free(&document);
    return status;
}
