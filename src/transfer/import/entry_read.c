/* entry_read.c: from a row's cells to the fields of its link. */
#include <sys/param.h>
#include <unistr.h>

#include "config/settings.h"
#include "links/input.h"
#include "links/password.h"
#include "links/short_url.h"
#include "links/tags.h"
#include "transfer/formats/cell.h"
#include "transfer/formats/encoding.h"
#include "transfer/formats/mojibake.h"
#include "transfer/import/entry_parts.h"
#include "transfer/import/provenance.h"
#include "url/forward.h"

static struct slice raw_cell(const struct reading *r, enum column column)
{
    size_t position = r->source->columns.position[column];
    struct slices cells = r->entry->row.cells;

    if (position == 0 || position > cells.count)
        return SLICE("");

    const struct slice cell = cells.items[position - 1];
    const struct slice mended = r->dialect->may_garble ? mojibake_mend(cell, r->task->arena) : cell;
    r->entry->was_garbled |= mended.ptr != cell.ptr;
    return mended;
}

struct slice reading_cell(const struct reading *r, enum column column)
{
    const bool is_free_text = column < COLUMN_SHORT_URL && link_fields[column].kind == KIND_TEXT &&
                              column != COLUMN_URL && column != COLUMN_DOMAIN;

    return r->dialect->verbatim && is_free_text ? raw_cell(r, column)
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

static enum status check_encoding(const struct reading *r)
{
    for (enum column column = 0; column < COLUMN_COUNT; column++) {
        struct slice text = raw_cell(r, column);
        if (text.len > 0 && u8_check((const uint8_t *)text.ptr, text.len)) {
            /* An editor would replace the bytes, and the row would look sound. */
            r->entry->row.fault = "is not UTF-8: " ENCODING_ADVICE ", such as windows-1252";
            return blame(r, column,
                         error_set(r->task->error, ST_INVALID, "%s", r->entry->row.fault));
        }
    }
    return ST_OK;
}

/* A flaw in a title, a tag or the like is no reason to leave a link behind. */
static struct slice mended_text(const struct reading *r, const struct field *field,
                                struct slice text)
{
    if (r->dialect->spells_null && (slice_is(text, "NULL") || slice_is(text, "\\N")))
        return SLICE("");
    if (!link_field_accepts(field, text))
        text = cell_flatten(text, r->task->arena);
    if (text.len > (size_t)field->max) {
        text.len = (size_t)field->max;
        while (u8_check((const uint8_t *)text.ptr, text.len))
            text.len--;
        entry_warn(r->task, r->entry, "its %s was cut to %d bytes", field->name, (int)field->max);
    }
    return text;
}

/* A list of JSON has a line end after each tag. */
static void read_tags(const struct reading *r)
{
    const bool is_list =
        r->source->saved.form == FORM_JSON && slice_ends(raw_cell(r, COLUMN_TAGS), SLICE("\n"));

    for (struct slice rest = reading_cell(r, COLUMN_TAGS); rest.len > 0;) {
        struct slice tag = slice_until(rest, is_list ? "\n" : r->dialect->tag_separators);
        rest = slice_skip(rest, tag.len + 1);
        tag = cell_flatten(slice_trim_typed(tag), r->task->arena);
        if (tag.len > 0 && tags_add(r->task, tag, &r->entry->link) != ST_OK)
            entry_warn(r->task, r->entry, "the tag '%.*s' was left out: %s", SLICE_BRIEF(tag),
                       r->task->error->detail);
    }
}

static enum status read_owner(const struct reading *r, struct slice owner)
{
    if (r->options->owner.len == 0 && owner.len > 0)
        TRY(owner_check(owner, r->task->error));
    r->entry->link.owner = r->options->owner.len > 0 ? r->options->owner : owner;
    return ST_OK;
}

static enum status read_url(const struct reading *r, struct slice text)
{
    if (r->dialect->is_golink)
        TRY(reading_go_template(r, text, &text));
    TRY(entry_read_target(r->task, text, r->entry));
    reading_doubt_target(r, text);
    return ST_OK;
}

static enum status read_date(const struct reading *r, struct slice text, int64_t *out)
{
    const enum date_order given = r->options->date_order;

    return date_parse(text, given != DATE_ORDER_UNKNOWN ? given : r->source->dates.order,
                      r->task->error, out);
}

static enum status read_cell(const struct reading *r, enum column column)
{
    const struct field *field = &link_fields[column];
    const struct slice text = reading_cell(r, column);
    void *out = field_in(&r->entry->link, field);

    if (column == COLUMN_URL)
        return read_url(r, text);
    if (column == COLUMN_OWNER)
        return read_owner(r, text);
    if (column == COLUMN_ACCESS)
        return link_parse_access(cell_is_void(text) ? SLICE("") : text, r->task->error, out);
    if (column == COLUMN_RULES)
        return cell_is_void(text) ? ST_OK : entry_read_rules(r->task, text, r->entry);
    if (column == COLUMN_FURTHER_CODES)
        return entry_read_further_codes(r->task, text, r->entry);
    if (field->kind == KIND_TEXT)
        *(struct slice *)out = mended_text(r, field, text);
    if (column == COLUMN_TAGS)
        read_tags(r);
    if (field_is_text(field) || cell_is_void(text))
        return ST_OK;
    if (field->kind == KIND_TIME)
        return read_date(r, text, out);
    return field->kind == KIND_FLAG
               ? cell_flag(text, r->task->error, out)
               : cell_count(text, MIN(field->max, COUNT_MAX), r->task->error, out);
}

/* Whether a link is still where, what and in the state that it was, without this cell. Clicks count
 * against a limit, which has been read by then. */
static bool is_dispensable(const struct reading *r, enum column column)
{
    if (column == COLUMN_VISITS)
        return r->entry->link.max_visits == 0 || !cell_is_void(reading_cell(r, COLUMN_USED_VISITS));
    return column == COLUMN_BOT_VISITS || column == COLUMN_CREATED || column == COLUMN_UPDATED ||
           column == COLUMN_OWNER;
}

static enum status read_or_drop(const struct reading *r, enum column column)
{
    const enum status status = blame(r, column, read_cell(r, column));

    if (status == ST_OK || !is_dispensable(r, column))
        return status;
    r->entry->given &= ~COLUMN_BIT(column);
    entry_warn(r->task, r->entry, "a cell was left out: %s", r->task->error->detail);
    return ST_OK;
}

/* Of a column that is no field of a link. *out is left alone if the cell is empty. */
static enum status read_flag(const struct reading *r, enum column column, bool *out)
{
    const struct slice text = reading_cell(r, column);

    return cell_is_void(text) ? ST_OK : blame(r, column, cell_flag(text, r->task->error, out));
}

static enum status check_behaviour(const struct reading *r)
{
    const struct link *link = &r->entry->link;
    bool is_pattern = false;

    TRY(read_flag(r, COLUMN_REGEX, &is_pattern));
    if (is_pattern)
        return error_set(r->task->error, ST_INVALID,
                         "its source is a regular expression, which no code can be");
    if (link->redirect_status != 0 && !settings_is_redirect(link->redirect_status))
        return blame(r, COLUMN_REDIRECT_STATUS,
                     error_set(r->task->error, ST_INVALID, "is not 301, 302, 307 or 308"));
    if (link->forward_path && !forward_accepts(link->target))
        return error_set(r->task->error, ST_INVALID,
                         "the rest of the path cannot be put in the target's host");
    return ST_OK;
}

static void fill_gaps(const struct reading *r)
{
    struct link *link = &r->entry->link;

    if (r->dialect->forwards_query && r->source->columns.position[COLUMN_FORWARD_QUERY] == 0) {
        link->forward_query = true;
        r->entry->given |= COLUMN_BIT(COLUMN_FORWARD_QUERY);
    }
    link->created_by = r->options->caller->name;
    if (link->created_ms == 0)
        link->created_ms = r->task->now.unix_ms;
    if (link->updated_ms == 0)
        link->updated_ms = link->created_ms;
    if (link->max_visits > 0 && cell_is_void(reading_cell(r, COLUMN_USED_VISITS)))
        link->used_visits = link->visits;
}

/* The cell says whether there is one, or holds it in a form that cannot be used. */
static bool has_password(const struct reading *r)
{
    struct slice text = reading_cell(r, COLUMN_PASSWORD);
    bool flag = false;

    return !cell_is_void(text) && (cell_flag(text, r->task->error, &flag) != ST_OK || flag);
}

static void read_status(const struct reading *r)
{
    const struct slice status = reading_cell(r, COLUMN_STATUS);

    if (cell_is_among(status, "disabled inactive deactivated deleted blocked banned expired paused "
                              "suspended off false no")) {
        r->entry->link.disabled = true;
        entry_warn(r->task, r->entry, "its status says that it is off, so it arrives disabled");
    } else if (!cell_is_void(status) &&
               !cell_is_among(
                   status, "active enabled live published valid ok on true yes archived hidden")) {
        entry_warn(r->task, r->entry,
                   "its status '%.*s' is not understood, and so turns nothing off",
                   SLICE_BRIEF(status));
    }
}

static void read_state(const struct reading *r)
{
    struct entry *entry = r->entry;

    read_status(r);
    if (entry->link.banned && !entry->link.disabled)
        entry_warn(r->task, entry, "it is banned, so it arrives disabled");
    entry->link.disabled |= entry->link.banned;
    if (password_is_bcrypt(reading_cell(r, COLUMN_PASSWORD))) {
        entry->link.password_hash = arena_copy(r->task->arena, reading_cell(r, COLUMN_PASSWORD));
    } else if (has_password(r)) {
        entry->is_locked = !entry->link.disabled;
        entry->link.disabled = true;
        entry->link.password_hash = PASSWORD_UNKNOWN;
        entry_warn(r->task, entry,
                   "it has a password, so it arrives disabled: set one, then enable it");
    }
}

static uint64_t given_columns_of(const struct columns *columns)
{
    const uint64_t disabling = COLUMN_BIT(COLUMN_STATUS) | COLUMN_BIT(COLUMN_ENABLED) |
                               COLUMN_BIT(COLUMN_PASSWORD) | COLUMN_BIT(COLUMN_BANNED);
    uint64_t given = 0;

    for (enum column column = 0; column < COLUMN_COUNT; column++)
        given |= columns->position[column] > 0 ? COLUMN_BIT(column) : 0;
    return given & disabling ? given | COLUMN_BIT(COLUMN_DISABLED) : given;
}

static bool has_collided(const struct source *source, struct slices cells)
{
    const size_t position = source->columns.problem_at;

    return position > 0 && position <= cells.count &&
           slice_starts(cells.items[position - 1], SLICE(ENTRY_COLLIDES));
}

/* Runnel's exports and lists are known by their count of bots, and another Runnel's by its URLs. */
static bool may_be_echo(const struct reading *r)
{
    const struct slice program = slice_until(slice_of(r->dialect->name), " ");
    const struct slice short_url = reading_cell(r, COLUMN_SHORT_URL);

    if (r->dialect->is_runnel)
        return true;
    return r->entry->given & COLUMN_BIT(COLUMN_BOT_VISITS) && provenance_only_passes_on(program) &&
           (short_url.len == 0 || short_url_key(r->task, short_url, &(struct link_key){ 0 }));
}

static void describe_source(const struct reading *r)
{
    struct entry *entry = r->entry;

    entry->origin.program = provenance_program(r->source);
    entry->may_be_echo = may_be_echo(r);
    entry->ignores_case = r->dialect->always_ignores_case;
    if (!r->dialect->verbatim)
        entry->short_url = reading_cell(r, COLUMN_SHORT_URL);
}

/* All but where the link is. */
static enum status read_fields(const struct reading *r)
{
    bool is_enabled = true;

    if (r->entry->row.fault)
        return error_set(r->task->error, ST_INVALID, "%s", r->entry->row.fault);
    TRY(check_encoding(r));
    if (reading_cell(r, COLUMN_URL).len == 0)
        return error_set(r->task->error, ST_INVALID, "the row has no URL");
    if (r->dialect->has_own_pages)
        r->entry->site = reading_site(r);
    for (enum column column = COLUMN_URL; column < COLUMN_SHORT_URL; column++)
        if (link_fields[column].traits & IN_CSV)
            TRY(read_or_drop(r, column));
    TRY(check_behaviour(r));
    TRY(read_flag(r, COLUMN_ENABLED, &is_enabled));
    r->entry->link.disabled |= !is_enabled;
    fill_gaps(r);
    describe_source(r);
    read_state(r);
    reading_doubt_details(r);
    return ST_OK;
}

size_t entry_read(struct task *task, const struct import_options *options,
                  const struct source *source, struct row row,
                  struct entry out[static ROW_ENTRIES_MAX])
{
    const struct reading r = { task, options, source, source->columns.dialect, out };

    *out = (struct entry){ .row = row, .given = given_columns_of(&source->columns) };
    out->is_rival = has_collided(source, row.cells);
    if (read_fields(&r) != ST_OK) {
        entry_reject(task, out);
        return 1;
    }
    return reading_addresses(&r);
}
