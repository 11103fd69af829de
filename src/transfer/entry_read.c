/* From a row's cells to the fields of its link. */
#include <unistr.h>

#include "config/settings.h"
#include "links/fields.h"
#include "transfer/cell.h"
#include "transfer/entry_parts.h"

static struct slice raw_cell(const struct reading *r, enum column column)
{
    size_t position = r->source->columns.position[column];
    struct slices cells = r->entry->row.cells;

    return position > 0 && position <= cells.count ? cells.items[position - 1] : SLICE("");
}

struct slice reading_cell(const struct reading *r, enum column column)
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
                     SLICE_BRIEF(reading_cell(r, column)), r->task->error->detail);
}

static enum status read_time(const struct reading *r, enum column column, int64_t *out)
{
    struct slice text = reading_cell(r, column);

    if (cell_is_void(text))
        return ST_OK;
    return blame(r, column, date_parse(text, r->options->date_order, r->task->error, out));
}

static enum status read_count(const struct reading *r, enum column column, int64_t *out)
{
    struct slice text = reading_cell(r, column);

    if (cell_is_void(text))
        return ST_OK;
    return blame(r, column, cell_count(text, ENTRY_COUNT_MAX, r->task->error, out));
}

static enum status read_flag(const struct reading *r, enum column column, bool *out)
{
    struct slice text = reading_cell(r, column);

    return cell_is_void(text) ? ST_OK : blame(r, column, cell_flag(text, r->task->error, out));
}

static enum status check_encoding(const struct reading *r)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        struct slice text = raw_cell(r, column);
        if (text.len > 0 && u8_check((const uint8_t *)text.ptr, text.len)) {
            /* An editor would replace the bytes, and the row would look sound. */
            r->entry->row.fault = "is not UTF-8: save the file as CSV UTF-8";
            return blame(r, column,
                         error_set(r->task->error, ST_INVALID, "%s", r->entry->row.fault));
        }
    }
    return ST_OK;
}

/* A flaw in a title or a tag is no reason to leave a link behind. */
static void read_title(const struct reading *r)
{
    struct slice title = reading_cell(r, COLUMN_TITLE);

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
    for (struct slice rest = reading_cell(r, COLUMN_TAGS); rest.len > 0;) {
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
    struct slice owner = reading_cell(r, COLUMN_OWNER);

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

/* The cell says whether there is one, or holds it. */
static bool has_password(const struct reading *r)
{
    struct slice text = reading_cell(r, COLUMN_PASSWORD);
    bool flag = false;

    return !cell_is_void(text) && (cell_flag(text, r->task->error, &flag) != ST_OK || flag);
}

static enum status read_state(const struct reading *r)
{
    struct entry *entry = r->entry;

    TRY(read_flag(r, COLUMN_FORWARD_QUERY, &entry->link.forward_query));
    TRY(read_flag(r, COLUMN_DISABLED, &entry->link.disabled));
    TRY(read_flag(r, COLUMN_BANNED, &entry->link.banned));
    if (cell_is_among(reading_cell(r, COLUMN_STATUS),
                      "disabled inactive deactivated deleted blocked expired paused suspended")) {
        entry->link.disabled = true;
        entry_warn(r->task, entry, "its status says that it is off, so it arrives disabled");
    }
    if (entry->link.banned && !entry->link.disabled)
        entry_warn(r->task, entry, "it is banned, so it arrives disabled");
    entry->link.disabled |= entry->link.banned;
    if (has_password(r)) {
        entry->is_locked = !entry->link.disabled;
        entry->link.disabled = true;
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
    if (reading_cell(r, COLUMN_URL).len == 0)
        return error_set(r->task->error, ST_INVALID, "the row has no URL");
    TRY(blame(r, COLUMN_URL, entry_read_target(r->task, reading_cell(r, COLUMN_URL), r->entry)));
    read_title(r);
    read_tags(r);
    TRY(read_owner(r));
    TRY(read_times(r));
    TRY(read_counts(r));
    return read_state(r);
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
    return reading_addresses(&r);
}
