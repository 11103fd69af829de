#include "transfer/merge.h"

#include <endian.h>
#include <string.h>

/* Digests are stored by position, after that of the host, so rows may only be added at the end. */
static const struct merged_field {
    enum column column;
    size_t offset, bytes;
} fields[] = {
#define FIELD(column, member)                                                             \
    {                                                                                     \
        COLUMN_##column, offsetof(struct link, member), sizeof((struct link){ 0 }.member) \
    }
    FIELD(URL, target),
    FIELD(TITLE, title),
    FIELD(TAGS, tags),
    FIELD(EXPIRES, expire_ms),
    FIELD(VALID_FROM, valid_from_ms),
    FIELD(MAX_VISITS, max_visits),
    FIELD(REDIRECT_STATUS, redirect_status),
    FIELD(FORWARD_QUERY, forward_query),
    FIELD(DISABLED, disabled),
    FIELD(BANNED, banned),
#undef FIELD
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
    struct slice bytes = { (const char *)link + field->offset, field->bytes };

    if (field->bytes == sizeof bytes)
        memcpy(&bytes, bytes.ptr, sizeof bytes);
    return merge_digest(bytes);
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
        uint32_t theirs = entry->told >> field->column & 1 ? digest_of(&entry->link, field) : base;

        digests[FIELDS_AT + i] = theirs;
        out.source_changed |= theirs != base;
        if (theirs == base || theirs == ours)
            continue;
        if (ours == base) {
            memcpy((char *)&out.link + field->offset, (const char *)&entry->link + field->offset,
                   field->bytes);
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
    if (out.new_visits > 0 && entry->origin.log_end > origin->log_end)
        out.origin.log_end = entry->origin.log_end;
    out.source_changed |= out.new_visits + out.new_bot_visits > 0;
    return out;
}
