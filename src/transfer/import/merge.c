#include "transfer/import/merge.h"

#include <endian.h>
#include <string.h>
#include <sys/param.h>

#include "links/password.h"
#include "transfer/import/provenance.h"

/* An origin has the digest of the host, and then those of the MERGED fields, in their order. */
enum { HOST_AT, FIELDS_AT, DIGESTS = FIELDS_AT + FIELD_COUNT };

/* 0 for a field that is not set, so that those at the end need not be stored. */
uint32_t merge_digest(struct slice bytes)
{
    static const struct hash key = { 0 };

    while (bytes.len > 0 && bytes.ptr[bytes.len - 1] == '\0')
        bytes.len--;
    return bytes.len > 0 ? (uint32_t)hash_64(&key, bytes) : 0;
}

static uint32_t digest_of(const struct link *link, const struct field *field)
{
    const uint64_t number = htole64((uint64_t)field_number(link, field));

    return merge_digest(field_is_text(field) ? field_text(link, field) : BYTES_OF(number));
}

static bool is_given(const struct entry *entry, const struct field *field)
{
    return entry->given & COLUMN_BIT(field - link_fields);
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
    size_t at = FIELDS_AT;

    FOR_LINK_FIELDS (field, MERGED)
        digests[at++] = digest_of(&entry->link, field);
    return (struct origin){ .digests = pack(digests, arena),
                            .visits = entry->link.visits,
                            .bot_visits = entry->link.bot_visits,
                            .log_end = entry->row.log_end,
                            .program = entry->origin.program,
                            .owner = entry->link.owner,
                            .password_digest = merge_digest(entry->link.password_hash) };
}

bool merge_had_target(const struct origin *origin, uint32_t target_digest)
{
    return digest_at(origin, FIELDS_AT) == target_digest;
}

/* The link came from a file of totals, and its source now has its visits one by one. */
static bool brings_log(const struct origin *origin, const struct entry *entry)
{
    return origin->log_end == 0 && entry->origin.log_end > 0 &&
           entry->link.visits + entry->link.bot_visits > 0;
}

/* Of people and bots together, since one source may tell them apart in its API, and not in its CSV.
 * A count that has gone down comes from an older file, and must not be added again later. */
static int64_t clicks_beyond(const struct entry *entry, int64_t visits, int64_t bot_visits)
{
    return MAX(entry->link.visits + entry->link.bot_visits - visits - bot_visits, 0);
}

static bool has_more_clicks(const struct entry *entry, int64_t visits, int64_t bot_visits)
{
    return clicks_beyond(entry, visits, bot_visits) > 0;
}

/* No link can be left without an owner, so a row that has none says nothing of it. */
static bool has_new_owner(const struct origin *origin, const struct entry *entry)
{
    return entry->link.owner.len > 0 && !slice_equal(entry->link.owner, origin->owner);
}

static bool has_new_password(const struct origin *origin, const struct entry *entry)
{
    return is_given(entry, &link_fields[FIELD_PASSWORD]) &&
           entry->origin.password_digest != origin->password_digest;
}

bool merge_has_news(const struct origin *origin, const struct entry *entry)
{
    size_t at = FIELDS_AT;

    FOR_LINK_FIELDS (field, MERGED)
        if (digest_at(origin, at++) != digest_of(&entry->link, field) && is_given(entry, field))
            return true;
    return has_more_clicks(entry, origin->visits, origin->bot_visits) ||
           brings_log(origin, entry) || has_new_owner(origin, entry) ||
           has_new_password(origin, entry) || !slice_equal(origin->program, entry->origin.program);
}

bool merge_adds_to(const struct link *link, const struct entry *entry)
{
    FOR_LINK_FIELDS (field, MERGED)
        if (is_given(entry, field) && field_differs(&entry->link, link, field))
            return true;
    return has_more_clicks(entry, link->visits, link->bot_visits);
}

/* The source has edited the field to another value than Runnel's. */
static void take_edit(struct merged *out, const struct entry *entry, const struct field *field,
                      bool is_edited_here, struct arena *arena)
{
    if (is_edited_here) {
        out->contested = text_format(arena, "%.*s%s%s", SLICE_ARG(out->contested),
                                     out->contested.len > 0 ? ", " : "", field->name);
    } else {
        field_copy(&out->link, &entry->link, field);
        out->link_changed = true;
    }
}

/* A source that says only that there is a password agrees with any that the link has, and has then
 * no reason to disable it. */
static bool is_unlocked_here(const struct link *link, const struct entry *entry)
{
    return slice_equal(entry->link.password_hash, PASSWORD_UNKNOWN) && link->password_hash.len > 0;
}

/* Nobody has chosen such a title, so it gives way to the source's. */
static bool is_fetched(const struct link *link, const struct field *field)
{
    return field == &link_fields[FIELD_TITLE] && link->has_fetched_title;
}

static void merge_fields(struct merged *out, const struct entry *entry, struct arena *arena)
{
    uint32_t digests[DIGESTS] = { [HOST_AT] = digest_at(&out->origin, HOST_AT) };
    const bool stays_enabled = entry->is_locked && is_unlocked_here(&out->link, entry);
    size_t at = FIELDS_AT;

    FOR_LINK_FIELDS (field, MERGED) {
        const uint32_t base = digest_at(&out->origin, at), ours = digest_of(&out->link, field);
        const uint32_t theirs = is_given(entry, field) ? digest_of(&entry->link, field) : base;

        digests[at++] = theirs;
        if (theirs != base && theirs != ours &&
            !(stays_enabled && field == &link_fields[FIELD_DISABLED]))
            take_edit(out, entry, field, ours != base && !is_fetched(&out->link, field), arena);
    }
    out->origin.digests = pack(digests, arena);
    out->link.disabled |= out->link.banned;
}

static void merge_owner(struct merged *out, const struct entry *entry, struct arena *arena)
{
    const struct slice ours = out->link.owner;

    if (!has_new_owner(&out->origin, entry))
        return;
    if (!slice_equal(ours, entry->link.owner))
        take_edit(out, entry, &link_fields[FIELD_OWNER],
                  ours.len > 0 && !slice_equal(ours, out->origin.owner), arena);
    out->origin.owner = entry->link.owner;
}

static void merge_password(struct merged *out, const struct entry *entry, struct arena *arena)
{
    const int64_t ours = merge_digest(out->link.password_hash);

    if (!has_new_password(&out->origin, entry))
        return;
    if (ours != entry->origin.password_digest && !is_unlocked_here(&out->link, entry))
        take_edit(out, entry, &link_fields[FIELD_PASSWORD], ours != out->origin.password_digest,
                  arena);
    out->origin.password_digest = entry->origin.password_digest;
}

static void merge_counts(struct merged *out, const struct entry *entry)
{
    struct origin *origin = &out->origin;
    const int64_t clicks = clicks_beyond(entry, origin->visits, origin->bot_visits);

    if (clicks > 0 || brings_log(origin, entry))
        origin->log_end = MAX(origin->log_end, entry->origin.log_end);
    out->new_visits = MIN(MAX(entry->link.visits - origin->visits, 0), clicks);
    out->new_bot_visits = clicks - out->new_visits;
    origin->visits += out->new_visits;
    origin->bot_visits += out->new_bot_visits;
}

/* An export that was made since the link's last change started from the link as it is. */
static struct origin base_of_copy(const struct link *link, const struct origin *origin,
                                  const struct entry *entry, struct arena *arena)
{
    return is_given(entry, &link_fields[FIELD_UPDATED]) &&
                   entry->link.updated_ms == link->updated_ms
               ? merge_origin_of(&(struct entry){ .link = *link }, arena)
               : *origin;
}

/* As they do in Shlink. */
static bool bots_use_visits(const struct entry *entry)
{
    return entry->link.used_visits == entry->link.visits + entry->link.bot_visits;
}

struct merged merge(const struct link *link, const struct origin *origin, const struct entry *entry,
                    struct arena *arena)
{
    const bool is_copy = provenance_of(origin, entry) == PROVENANCE_COPY;
    struct merged out = { *link,
                          .origin = is_copy ? base_of_copy(link, origin, entry, arena) : *origin };

    merge_fields(&out, entry, arena);
    merge_owner(&out, entry, arena);
    merge_password(&out, entry, arena);
    if (is_copy)
        out.origin = *origin;
    else
        out.origin.program = provenance_program_after(origin, entry);

    /* Runnel has never given out more than it has now. */
    if (is_copy || (entry->may_be_echo && !has_more_clicks(entry, link->visits, link->bot_visits)))
        out.is_uncounted = has_more_clicks(entry, origin->visits, origin->bot_visits);
    else
        merge_counts(&out, entry);
    if (link->max_visits > 0 && out.link.max_visits > 0)
        out.new_used_visits = out.new_visits + (bots_use_visits(entry) ? out.new_bot_visits : 0);
    else if (out.link.max_visits > 0)
        out.link.used_visits = entry->link.used_visits;
    return out;
}
