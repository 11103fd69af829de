#include "transfer/merge.h"

#include <endian.h>
#include <string.h>

/* Digests are stored by position, after that of the host, so rows may only be added at the end. */
static const struct merged_field {
    enum column column;
    enum { TEXT, NUMBER, FLAG } kind;
    size_t offset;
} fields[] = {
    { COLUMN_URL, TEXT, offsetof(struct link, target) },
    { COLUMN_TITLE, TEXT, offsetof(struct link, title) },
    { COLUMN_TAGS, TEXT, offsetof(struct link, tags) },
    { COLUMN_EXPIRES, NUMBER, offsetof(struct link, expire_ms) },
    { COLUMN_VALID_FROM, NUMBER, offsetof(struct link, valid_from_ms) },
    { COLUMN_MAX_VISITS, NUMBER, offsetof(struct link, max_visits) },
    { COLUMN_REDIRECT_STATUS, NUMBER, offsetof(struct link, redirect_status) },
    { COLUMN_FORWARD_QUERY, FLAG, offsetof(struct link, forward_query) },
    { COLUMN_DISABLED, FLAG, offsetof(struct link, disabled) },
    { COLUMN_BANNED, FLAG, offsetof(struct link, banned) },
};

enum { HOST_AT, FIELDS_AT, DIGESTS = FIELDS_AT + COUNT_OF(fields) };

/* 0 for a field that is not set, so that those at the end need not be stored. */
uint32_t merge_digest(struct slice bytes)
{
    static const struct hash key = { 0 };

    while (bytes.len > 0 && bytes.ptr[bytes.len - 1] == '\0')
        bytes.len--;
    return bytes.len > 0 ? (uint32_t)hash_64(&key, bytes) : 0;
}

static uint32_t digest_of(const struct link *link, const struct merged_field *field)
{
    const void *value = (const char *)link + field->offset;

    if (field->kind == TEXT)
        return merge_digest(*(const struct slice *)value);

    const uint64_t number =
        htole64(field->kind == FLAG ? *(const bool *)value : *(const uint64_t *)value);
    return merge_digest(BYTES_OF(number));
}

static void copy_field(struct link *to, const struct link *from, const struct merged_field *field)
{
    static const size_t bytes[] = {
        [TEXT] = sizeof(struct slice), [NUMBER] = sizeof(int64_t), [FLAG] = sizeof(bool)
    };

    memcpy((char *)to + field->offset, (const char *)from + field->offset, bytes[field->kind]);
}

static bool is_told(const struct entry *entry, const struct merged_field *field)
{
    return entry->told >> field->column & 1;
}

static uint32_t digest_at(const struct origin *origin, size_t index)
{
    uint32_t stored = 0;

    if ((index + 1) * sizeof stored <= origin->digests.len)
        memcpy(&stored, origin->digests.ptr + index * sizeof stored, sizeof stored);
    return le32toh(stored);
}

static struct slice pack(const uint32_t digests[static DIGESTS], struct arena *arena)
{
    size_t count = DIGESTS;

    while (count > 1 && digests[count - 1] == 0)
        count--;

    uint32_t *stored = arena_new(arena, uint32_t, count);
    for (size_t i = 0; i < count; i++)
        stored[i] = htole32(digests[i]);
    return (struct slice){ (const char *)stored, count * sizeof *stored };
}

struct origin merge_origin_of(const struct entry *entry, struct arena *arena)
{
    uint32_t digests[DIGESTS] = { [HOST_AT] = merge_digest(entry->host) };

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        digests[FIELDS_AT + i] = digest_of(&entry->link, &fields[i]);
    return (struct origin){ .digests = pack(digests, arena),
                            .visits = entry->link.visits,
                            .bot_visits = entry->link.bot_visits };
}

bool merge_is_same_source(const struct origin *origin, const struct entry *entry)
{
    return origin && digest_at(origin, HOST_AT) == merge_digest(entry->host);
}

bool merge_had_target(const struct origin *origin, uint32_t target_digest)
{
    return digest_at(origin, FIELDS_AT) == target_digest;
}

bool merge_has_news(const struct origin *origin, const struct entry *entry)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (is_told(entry, &fields[i]) &&
            digest_of(&entry->link, &fields[i]) != digest_at(origin, FIELDS_AT + i))
            return true;
    return entry->link.visits > origin->visits || entry->link.bot_visits > origin->bot_visits;
}

bool merge_adds_to(const struct link *link, const struct entry *entry)
{
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (is_told(entry, &fields[i]) &&
            digest_of(&entry->link, &fields[i]) != digest_of(link, &fields[i]))
            return true;
    return entry->link.visits > link->visits || entry->link.bot_visits > link->bot_visits;
}

/* A count that has gone down comes from an older file, and must not be added again later. */
static int64_t raise_to(int64_t *known, int64_t told)
{
    int64_t gain = told > *known ? told - *known : 0;

    *known += gain;
    return gain;
}

struct merged merge(const struct link *link, const struct origin *origin, const struct entry *entry,
                    struct arena *arena)
{
    struct merged out = { .link = *link, .origin = *origin };
    struct text contested = text_in(arena);
    uint32_t digests[DIGESTS] = { [HOST_AT] = digest_at(origin, HOST_AT) };

    for (size_t i = 0; i < COUNT_OF(fields); i++) {
        const struct merged_field *field = &fields[i];
        uint32_t base = digest_at(origin, FIELDS_AT + i), ours = digest_of(link, field);
        uint32_t theirs = is_told(entry, field) ? digest_of(&entry->link, field) : base;

        digests[FIELDS_AT + i] = theirs;
        if (theirs == base || theirs == ours)
            continue;
        if (ours == base) {
            copy_field(&out.link, &entry->link, field);
            out.link_changed = true;
        } else {
            text_printf(&contested, "%s%s", contested.len > 0 ? ", " : "",
                        column_name(field->column));
        }
    }
    out.link.disabled |= out.link.banned;
    out.contested = text_slice(&contested);
    out.origin.digests = pack(digests, arena);
    out.new_visits = raise_to(&out.origin.visits, entry->link.visits);
    out.new_bot_visits = raise_to(&out.origin.bot_visits, entry->link.bot_visits);
    if (link->max_visits > 0 && out.link.max_visits > 0)
        out.new_used_visits = out.new_visits;
    else if (out.link.max_visits > 0)
        out.link.used_visits = entry->link.used_visits;
    if (out.new_visits > 0 && entry->origin.log_end > origin->log_end)
        out.origin.log_end = entry->origin.log_end;
    return out;
}
