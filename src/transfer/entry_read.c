/* From a row's cells to its links. */
#include <unistr.h>

#include "base/url.h"
#include "links/code.h"
#include "links/fields.h"
#include "links/short_url.h"
#include "transfer/cell.h"
#include "transfer/entry.h"
#include "transfer/merge.h"

struct reading {
    struct task *task;
    const struct import_options *options;
    const struct source *source;
    const struct dialect *dialect;
    struct entry *entry;
};

static struct slice raw_cell(const struct reading *r, enum column column)
{
    size_t position = r->source->columns.position[column];
    struct slices cells = r->entry->row.cells;

    return position > 0 && position <= cells.count ? cells.items[position - 1] : SLICE("");
}

static struct slice cell(const struct reading *r, enum column column)
{
    return r->dialect->verbatim &&
                   (column == COLUMN_CODE || column == COLUMN_TITLE || column == COLUMN_OWNER)
               ? raw_cell(r, column)
               : slice_trim_typed(raw_cell(r, column));
}

/* Passes status on, and has a failure name the column and quote the cell. */
static enum status blame(const struct reading *r, enum column column, enum status status)
{
    if (status == ST_OK)
        return ST_OK;

    struct slice header = r->source->header.items[r->source->columns.position[column] - 1];
    return error_set(r->task->error, status, "%.*s '%.*s': %s", SLICE_ARG(slice_trim(header)),
                     SLICE_BRIEF(cell(r, column)), r->task->error->detail);
}

static enum status read_time(const struct reading *r, enum column column, int64_t *out)
{
    struct slice text = cell(r, column);

    if (cell_is_void(text))
        return ST_OK;
    return blame(r, column, date_parse(text, r->options->date_order, r->task->error, out));
}

static enum status read_count(const struct reading *r, enum column column, int64_t *out)
{
    struct slice text = cell(r, column);

    if (cell_is_void(text))
        return ST_OK;
    return blame(r, column, cell_count(text, ENTRY_COUNT_MAX, r->task->error, out));
}

static enum status read_flag(const struct reading *r, enum column column, bool *out)
{
    struct slice text = cell(r, column);

    return cell_is_void(text) ? ST_OK : blame(r, column, cell_flag(text, r->task->error, out));
}

static enum status check_encoding(const struct reading *r)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        struct slice text = raw_cell(r, column);
        if (text.len > 0 && u8_check((const uint8_t *)text.ptr, text.len))
            return blame(
                r, column,
                error_set(r->task->error, ST_INVALID, "is not UTF-8: save the file as CSV UTF-8"));
    }
    return ST_OK;
}

/* A flaw in a title or a tag is no reason to leave a link behind. */
static void read_title(const struct reading *r)
{
    struct slice title = cell(r, COLUMN_TITLE);

    if (r->dialect->spells_null && (slice_is(title, "NULL") || slice_is(title, "\\N")))
        return;
    title = cell_flatten(title, r->task->arena);
    if (title.len > TITLE_MAX_BYTES) {
        title.len = TITLE_MAX_BYTES;
        while (u8_check((const uint8_t *)title.ptr, title.len))
            title.len--;
        entry_warn(r->task, r->entry, "its title was cut to 4,000 bytes");
    }
    r->entry->link.title = title;
}

static void read_tags(const struct reading *r)
{
    for (struct slice rest = cell(r, COLUMN_TAGS); rest.len > 0;) {
        struct slice tag = slice_until(rest, r->dialect->tag_separators);
        rest = slice_skip(rest, tag.len + 1);
        tag = cell_flatten(slice_trim_typed(tag), r->task->arena);
        if (tag.len > 0 && fields_add_tag(r->task, tag, &r->entry->link) != ST_OK)
            entry_warn(r->task, r->entry, "the tag '%.*s' was left out: %s", SLICE_BRIEF(tag),
                       r->task->error->detail);
    }
}

static enum status read_owner(const struct reading *r)
{
    struct slice owner = cell(r, COLUMN_OWNER);

    r->entry->link.owner = r->options->owner.len > 0 ? r->options->owner : owner;
    r->entry->link.created_by = r->options->caller->name;
    if (r->options->owner.len > 0 || owner.len == 0)
        return ST_OK;
    return blame(r, COLUMN_OWNER, owner_check(owner, r->task->error));
}

static enum status read_times(const struct reading *r)
{
    struct link *link = &r->entry->link;

    TRY(read_time(r, COLUMN_CREATED, &link->created_ms));
    TRY(read_time(r, COLUMN_UPDATED, &link->updated_ms));
    TRY(read_time(r, COLUMN_EXPIRES, &link->expire_ms));
    TRY(read_time(r, COLUMN_VALID_FROM, &link->valid_from_ms));
    if (link->created_ms == 0)
        link->created_ms = r->task->now.unix_ms;
    if (link->updated_ms == 0)
        link->updated_ms = link->created_ms;
    return ST_OK;
}

static enum status read_counts(const struct reading *r)
{
    struct link *link = &r->entry->link;

    TRY(read_count(r, COLUMN_VISITS, &link->visits));
    TRY(read_count(r, COLUMN_BOT_VISITS, &link->bot_visits));
    TRY(read_count(r, COLUMN_MAX_VISITS, &link->max_visits));
    if (link->max_visits > 0)
        link->used_visits = link->visits;
    TRY(read_count(r, COLUMN_USED_VISITS, &link->used_visits));
    TRY(read_count(r, COLUMN_REDIRECT_STATUS, &link->redirect_status));
    if (link->redirect_status == 0 || settings_is_redirect(link->redirect_status))
        return ST_OK;
    return blame(r, COLUMN_REDIRECT_STATUS,
                 error_set(r->task->error, ST_INVALID, "is not 301, 302, 307 or 308"));
}

static enum status read_state(const struct reading *r)
{
    struct entry *entry = r->entry;
    struct slice password = cell(r, COLUMN_PASSWORD);

    TRY(read_flag(r, COLUMN_FORWARD_QUERY, &entry->link.forward_query));
    TRY(read_flag(r, COLUMN_DISABLED, &entry->link.disabled));
    TRY(read_flag(r, COLUMN_BANNED, &entry->link.banned));
    if (cell_is_among(cell(r, COLUMN_STATUS),
                      "disabled inactive deactivated deleted blocked expired paused suspended")) {
        entry->link.disabled = true;
        entry_warn(r->task, entry, "its status says that it is off, so it arrives disabled");
    }
    if (entry->link.banned && !entry->link.disabled)
        entry_warn(r->task, entry, "it is banned, so it arrives disabled");
    entry->link.disabled |= entry->link.banned;
    if (!entry->link.disabled && !cell_is_void(password) &&
        (cell_flag(password, r->task->error, &entry->is_locked) != ST_OK || entry->is_locked)) {
        entry->is_locked = entry->link.disabled = true;
        entry_warn(r->task, entry,
                   "it has a password, so it arrives disabled: set one, then enable it");
    }
    return ST_OK;
}

static uint32_t told_by(const struct columns *columns)
{
    const uint32_t disabling = 1U << COLUMN_STATUS | 1U << COLUMN_PASSWORD | 1U << COLUMN_BANNED;
    uint32_t told = 0;

    for (unsigned column = 0; column < COLUMN_COUNT; column++)
        told |= (uint32_t)(columns->position[column] > 0) << column;
    return told & disabling ? told | 1U << COLUMN_DISABLED : told;
}

static bool has_collided(const struct source *source, struct slices cells)
{
    size_t last = source->header.count - 1;

    return last < cells.count && slice_equal(source->header.items[last], COLUMN_OF_PROBLEMS) &&
           slice_starts(cells.items[last], SLICE(ENTRY_COLLIDES));
}

/* All but where the link is. */
static enum status read_fields(const struct reading *r)
{
    if (r->entry->row.fault)
        return error_set(r->task->error, ST_INVALID, "%s", r->entry->row.fault);
    TRY(check_encoding(r));
    if (cell(r, COLUMN_URL).len == 0)
        return error_set(r->task->error, ST_INVALID, "the row has no URL");
    TRY(blame(r, COLUMN_URL, entry_read_target(r->task, cell(r, COLUMN_URL), r->entry)));
    read_title(r);
    read_tags(r);
    TRY(read_owner(r));
    TRY(read_times(r));
    TRY(read_counts(r));
    return read_state(r);
}

struct address_parts {
    struct slice host, code;
};

static struct slice without_slashes(struct slice code)
{
    if (slice_starts(code, SLICE("/")))
        code = slice_skip(code, 1);
    code.len -= slice_ends(code, SLICE("/"));
    return code;
}

/* The scheme is often left out, and sometimes the host too. */
static struct address_parts split_short_url(const struct reading *r, struct slice text)
{
    struct slice base_path = r->task->settings->served.base_path, host = slice_until(text, "/");

    if (slice_ends(host, SLICE(":")) && slice_starts(slice_skip(text, host.len), SLICE("//"))) {
        text = slice_skip(text, host.len + 2);
        host = slice_until(text, "/?#");
    } else if (host.len == text.len || slice_until(host, ".:").len == host.len) {
        host.len = 0;
    }

    struct slice code = text_decoded(r->task->arena, slice_until(slice_skip(text, host.len), "?#"));
    if (slice_starts(code, base_path) && slice_starts(slice_skip(code, base_path.len), SLICE("/")))
        code = slice_skip(code, base_path.len);
    return (struct address_parts){ host, without_slashes(code) };
}

static struct address_parts read_address(const struct reading *r)
{
    struct slice code = cell(r, COLUMN_CODE), host = cell(r, COLUMN_DOMAIN);

    if (r->dialect->verbatim)
        return (struct address_parts){ host, code };

    bool code_is_url = slice_ends(slice_until(code, "/"), SLICE(":")) && slice_has(code, '/');
    struct address_parts parts = split_short_url(r, code_is_url ? code : cell(r, COLUMN_SHORT_URL));
    if (code.len > 0 && !code_is_url)
        parts.code = slice_starts(code, SLICE("/")) ? without_slashes(code) : code;
    if (!cell_is_void(host))
        parts.host = slice_has(host, '/') ? split_short_url(r, host).host : host;
    return parts;
}

/* The same row gives the same key in every run, which is what keeps it from doubling. */
static int64_t identity_of(struct task *task, const struct link *link)
{
    struct slice parts =
        text_format(task->arena, "import\n%.*s\n%.*s\n%.*s\n%.*s", SLICE_ARG(link->owner),
                    SLICE_ARG(link->key.domain), SLICE_ARG(link->target), SLICE_ARG(link->title));

    return (int64_t)(hash_digest(parts).low >> 1 | 1);
}

static void warn_of_code(struct task *task, struct entry *entry)
{
    const struct link *link = &entry->link;

    if (cell_is_scientific(link->key.code))
        entry_warn(task, entry, "its code looks as if a spreadsheet had rewritten it as a number");
    if (slice_ends(link->target, link->key.code) &&
        slice_equal(link->target, short_url_of(task, link->key)))
        entry_warn(task, entry, "it leads to itself");
}

static enum status place_at(const struct reading *r, struct address_parts parts, bool is_named,
                            struct entry *entry)
{
    struct task *task = r->task;
    struct slice host = parts.host.len > 0 ? parts.host : r->options->domain;
    const struct domain *domain = domains_find_typed(&task->settings->served, host, task->arena);

    entry->host = text_lower(task->arena, host);
    entry->is_moved = !domain && host.len > 0;
    entry->link.key = (struct link_key){ domain ? domain->name : SLICE(""), parts.code };
    entry->origin = merge_origin_of(entry, task->arena);
    if (parts.code.len > 0) {
        warn_of_code(task, entry);
        return entry_check_code(task, parts.code);
    }
    if (is_named)
        return error_set(task->error, ST_INVALID,
                         "the short link has no code: root_url says where a bare domain leads");
    entry->link.request_key = identity_of(task, &entry->link);
    return ST_OK;
}

static size_t add_custom_links(const struct reading *r, const struct entry *model,
                               struct entry *out)
{
    size_t count = 0;

    for (struct slice rest = cell(r, COLUMN_CUSTOM_URL); rest.len > 0;) {
        struct slice text = slice_until(rest, ",;| \r\n");
        rest = slice_skip(rest, text.len + 1);
        if (cell_is_void(text))
            continue;
        if (count == ROW_ENTRIES_MAX - 1) {
            entry_conclude(r->task, &out[count - 1], OUTCOME_REJECTED,
                           "a row may have %d custom links", ROW_ENTRIES_MAX - 1);
            break;
        }
        out[count] = *model;
        if (place_at(r, split_short_url(r, text), true, &out[count]) != ST_OK)
            entry_reject(r->task, &out[count]);
        count++;
    }
    return count;
}

size_t entry_read(struct task *task, const struct import_options *options,
                  const struct source *source, struct row row,
                  struct entry out[static ROW_ENTRIES_MAX])
{
    const struct reading r = { task, options, source, source->columns.dialect, out };

    *out = (struct entry){ .row = row, .told = told_by(&source->columns) };
    out->is_rival = has_collided(source, row.cells);
    if (read_fields(&r) != ST_OK) {
        entry_reject(task, out);
        return 1;
    }

    struct entry model = *out;
    bool is_named = cell(&r, COLUMN_CODE).len > 0 ||
                    (!r.dialect->verbatim && cell(&r, COLUMN_SHORT_URL).len > 0);
    size_t count = is_named ? 0 : add_custom_links(&r, &model, out);
    if (count > 0)
        return count;
    if (place_at(&r, read_address(&r), is_named, out) != ST_OK)
        entry_reject(task, out);
    model.link.visits = model.link.bot_visits = 0;
    return 1 + add_custom_links(&r, &model, out + 1);
}
