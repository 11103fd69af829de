#include "resolve/record.h"

#include <endian.h>
#include <string.h>

#include "url/url.h"

/* Hosts share these through memcached. To change the form, change RECORD_VERSION. In order:
 * flags (1 byte), status less 300 (1), read_at (8), link_id (8), the times that flags announce
 * (8 each), and the target. Numbers are little-endian. */
enum {
    WITHDRAWN = 1 << 0,
    HAS_PASSWORD = 1 << 1,
    HAS_MAX_VISITS = 1 << 2,
    FORWARD_QUERY = 1 << 3,
    HAS_EXPIRY = 1 << 4,
    HAS_START = 1 << 5,
};

struct record record_of(const struct link *link, int64_t read_at)
{
    bool withdrawn = link->disabled || link->deleted;

    return (struct record){
        .read_at = read_at,
        .link_id = link->id,
        .expire_ms = link->expire_ms,
        .valid_from_ms = link->valid_from_ms,
        .redirect_status = (int)link->redirect_status,
        .withdrawn = withdrawn,
        .has_password = link->password_hash.len > 0,
        .has_max_visits = link->max_visits != 0,
        .forward_query = link->forward_query,
        .target = withdrawn ? SLICE("") : link->target,
    };
}

static void add_number(struct text *bytes, int64_t number)
{
    uint64_t stored = htole64((uint64_t)number);

    text_add(bytes, BYTES_OF(stored));
}

struct slice record_encode(const struct record *record, struct arena *arena)
{
    struct text bytes = text_in(arena);

    text_char(&bytes, (char)((record->withdrawn ? WITHDRAWN : 0) |
                             (record->has_password ? HAS_PASSWORD : 0) |
                             (record->has_max_visits ? HAS_MAX_VISITS : 0) |
                             (record->forward_query ? FORWARD_QUERY : 0) |
                             (record->expire_ms != 0 ? HAS_EXPIRY : 0) |
                             (record->valid_from_ms != 0 ? HAS_START : 0)));
    text_char(&bytes, (char)(record->redirect_status % 100));
    add_number(&bytes, record->read_at);
    add_number(&bytes, record->link_id);
    if (record->expire_ms != 0)
        add_number(&bytes, record->expire_ms);
    if (record->valid_from_ms != 0)
        add_number(&bytes, record->valid_from_ms);
    text_add(&bytes, record->target);
    return text_slice(&bytes);
}

static bool take_number(struct slice *bytes, int64_t *out)
{
    uint64_t stored;

    if (bytes->len < sizeof stored)
        return false;
    memcpy(&stored, bytes->ptr, sizeof stored);
    *bytes = slice_skip(*bytes, sizeof stored);
    *out = (int64_t)le64toh(stored);
    return true;
}

static bool is_header_text(struct slice text)
{
    bool fits = true;

    for (size_t i = 0; i < text.len; i++)
        fits &= (unsigned char)(text.ptr[i] - ' ') <= '~' - ' ';
    return fits;
}

bool record_decode(struct slice bytes, struct record *out)
{
    if (bytes.len < 2)
        return false;

    const int flags = (unsigned char)bytes.ptr[0], status = (unsigned char)bytes.ptr[1];
    struct record record = {
        .redirect_status = status != 0 ? 300 + status : 0,
        .withdrawn = flags & WITHDRAWN,
        .has_password = flags & HAS_PASSWORD,
        .has_max_visits = flags & HAS_MAX_VISITS,
        .forward_query = flags & FORWARD_QUERY,
        .target = slice_skip(bytes, 2),
    };
    if ((status != 0 && !settings_is_redirect(record.redirect_status)) ||
        !take_number(&record.target, &record.read_at) ||
        !take_number(&record.target, &record.link_id) ||
        (flags & HAS_EXPIRY && !take_number(&record.target, &record.expire_ms)) ||
        (flags & HAS_START && !take_number(&record.target, &record.valid_from_ms)) ||
        record.target.len > URL_MAX_BYTES || !is_header_text(record.target))
        return false;
    *out = record;
    return true;
}

enum verdict record_verdict(const struct record *record, const struct settings *settings,
                            int64_t unix_ms)
{
    if (record->link_id == 0 || record->withdrawn || unix_ms < record->valid_from_ms ||
        settings_block_target(settings, record->target))
        return VERDICT_UNKNOWN;
    return record->expire_ms != 0 && unix_ms >= record->expire_ms ? VERDICT_EXPIRED : VERDICT_LIVE;
}

struct hash record_cache_key(int64_t epoch, struct link_key key, struct arena *arena)
{
    struct text name = text_in(arena);

    add_number(&name, RECORD_VERSION);
    add_number(&name, epoch);
    text_add(&name, key.domain);
    text_char(&name, '/');
    text_add(&name, key.code);
    return hash_digest(text_slice(&name));
}

struct cache_item record_cache_item(const struct task *task, int64_t epoch, struct link_key key,
                                    const struct record *record)
{
    const struct settings *settings = task->settings;
    const struct hash name = record_cache_key(epoch, key, task->arena);
    const int64_t ttl_s = settings->cache_ttl / MS_PER_S, spread_s = ttl_s / 5 + 1;

    return (struct cache_item){
        .key = name,
        .value = record_encode(record, task->arena),
        .ttl_s = record->link_id == 0
                     ? settings->absence_ttl / MS_PER_S
                     : ttl_s - spread_s / 2 + (int64_t)(name.high % (uint64_t)spread_s),
    };
}
