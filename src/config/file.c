/* file.c: reads the configuration file. inih is given one line at a time, and only splits it. Left
 * to read the file, it would report neither a section's line nor an empty section, cut a long
 * section name short without a word, end a line at a NUL, take a ; within quotes for a comment, and
 * keep the no-break spaces of a paste. */
#include "config/file.h"

#include <ctype.h>
#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/text.h"
#include "config/sections.h"

static const struct section_kind *const kinds[] = { &limit_section, &bucket_section,
                                                    &domain_section };

/* What the lines of a section have said of one list. */
struct list {
    const struct option_row *row;
    struct text items;
    int repeated_at; /* The last line that added to an earlier one, or 0. */
    struct list *next;
};

struct reading {
    struct settings *settings;
    struct error *error;
    struct arena scratch;
    int line, section_line;
    const struct section_kind *kind; /* NULL above the first section. */
    void *section;
    struct text headers; /* Those seen so far, */
    struct list *lists;  /* and the lists set since the last. */
    enum status status;
};

/* False if seen has name already, in any letter case. */
static bool note(struct text *seen, struct slice name)
{
    struct slice entry = text_format(seen->arena, "\n%.*s\n", SLICE_ARG(name));

    if (strcasestr(text_slice(seen).ptr, entry.ptr))
        return false;
    text_add(seen, entry);
    return true;
}

static bool is_comment_or_empty(struct slice rest)
{
    rest = slice_trim(rest);
    return rest.len == 0 || rest.ptr[0] == ';' || rest.ptr[0] == '#';
}

static enum status set(struct reading *r, struct slice name, struct slice value)
{
    if (!r->kind)
        return settings_set(r->settings, name, value, r->error);

    enum status status =
        option_set(r->kind->options, name, value, &r->settings->arena, r->error, r->section);
    if (status == ST_NOT_FOUND)
        error_set(r->error, status,
                  "unknown in a [%s] section (settings go above the first section)", r->kind->word);
    return status;
}

/* Whoever repeats a list means to add to it. Each line is read by itself, so that a mistake is
 * blamed on the right one, and the whole once more when the section ends. */
static void gather(struct reading *r, const struct option_row *row, struct slice value)
{
    struct list *list = r->lists;

    while (list && list->row != row)
        list = list->next;
    if (list) {
        list->repeated_at = r->line;
    } else {
        list = arena_new(&r->scratch, struct list, 1);
        *list = (struct list){ row, text_in(&r->scratch), .next = r->lists };
        r->lists = list;
    }
    if (value.len == 0)
        list->items.len = 0;
    text_printf(&list->items, "%.*s,", SLICE_ARG(value));
}

static enum status blame_line(struct reading *r, int line, enum status status)
{
    if (status != ST_OK)
        r->line = line;
    return status;
}

static enum status close_section(struct reading *r)
{
    for (; r->lists; r->lists = r->lists->next) {
        const char *name = r->lists->row->name;
        const struct slice items = text_slice(&r->lists->items);

        if (r->lists->repeated_at > 0)
            TRY(blame_line(r, r->lists->repeated_at,
                           error_blame(r->error, name, set(r, slice_of(name), items))));
    }
    return r->kind ? blame_line(r, r->section_line, r->kind->close(r->section, r->error)) : ST_OK;
}

static enum status open_section(struct reading *r, struct slice line)
{
    struct slice after = slice_skip(line, 1), name = slice_trim(slice_cut(&after, ']'));
    struct slice word = slice_until(name, " \t");

    TRY(close_section(r));
    name = slice_trim(slice_skip(name, word.len));
    r->kind = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (slice_equal_nocase(word, slice_of(kinds[i]->word)))
            r->kind = kinds[i];
    if (!r->kind || name.len == 0 || !slice_has(line, ']') || !slice_is_printable(name) ||
        !is_comment_or_empty(after))
        return error_set(r->error, ST_INVALID,
                         "a section starts with [limit NAME], [bucket NAME] or [domain NAME]");

    struct slice header = text_format(&r->scratch, "[%s %.*s]", r->kind->word, SLICE_ARG(name));
    if (!note(&r->headers, header))
        return error_set(r->error, ST_INVALID, "%.*s appears twice", SLICE_BRIEF(header));

    r->section_line = r->line;
    r->section = r->kind->open(r->settings, arena_copy(&r->settings->arena, name));
    option_set_defaults(r->kind->options, &r->settings->arena, r->section);
    return ST_OK;
}

/* Without its comment, or its quotes. A mark within a word, as in a URL's fragment or a password,
 * starts no comment. */
static struct slice strip_value(struct slice value)
{
    if (slice_starts(value, SLICE("\"")) || slice_starts(value, SLICE("'"))) {
        struct slice rest = slice_skip(value, 1), quoted = slice_cut(&rest, value.ptr[0]);
        if (quoted.len + 1 < value.len && is_comment_or_empty(rest))
            return quoted;
    }
    for (size_t i = 0; i < value.len; i++) {
        size_t beside = i > 0 ? i - 1 : 1;
        if (slice_has(SLICE(";#"), value.ptr[i]) && beside < value.len &&
            isblank((unsigned char)value.ptr[beside]))
            return slice_trim_typed(slice_head(value, i));
    }
    return value;
}

static int on_pair(void *context, const char *section, const char *raw_name, const char *raw_value)
{
    struct reading *r = context;
    const struct slice name = slice_trim_typed(slice_of(raw_name));
    const struct slice value = strip_value(slice_trim_typed(slice_of(raw_value)));
    const struct option_row *row = option_find(r->kind ? r->kind->options : settings_table, name);

    r->status = error_blame(r->error, raw_name, set(r, name, value));
    if (row && row->is_list)
        gather(r, row, value);
    return 1;
}

static enum status read_line(struct reading *r, struct slice line)
{
    line = slice_trim_typed(line); /* A byte order mark is a zero-width space. */
    if (slice_has(line, '\0'))
        return error_set(r->error, ST_INVALID, "the file must be UTF-8 text");
    if (line.len >= FILE_LINE_MAX_BYTES)
        return error_set(r->error, ST_INVALID, "a line must be shorter than 1 MiB");
    if (slice_has(line, '\r'))
        return error_set(r->error, ST_INVALID, "lines must end in LF or CRLF, not in CR alone");
    if (slice_starts(line, SLICE("[")))
        return open_section(r, line);
    if (line.len > 0 && ini_parse_string(line.ptr, on_pair, r) != 0)
        return error_set(r->error, ST_INVALID, "expected name = value");
    return r->status;
}

enum status file_read(struct settings *settings, const char *path, struct error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return error_set(error, ST_INVALID, "%s: %s", path, strerror(errno));

    struct reading r = { settings, error, .headers = text_in(&r.scratch) };
    enum status status = ST_OK;
    char *line = NULL;
    size_t capacity = 0;

    ini_allow_inline_comments = false;
    ini_use_stack = false;
    ini_allow_realloc = true;
    ini_max_line = FILE_LINE_MAX_BYTES + 8;
    for (ssize_t bytes; status == ST_OK && (bytes = getline(&line, &capacity, file)) > 0;) {
        r.line++;
        status = read_line(&r, (struct slice){ line, (size_t)bytes });
    }
    if (status == ST_OK)
        status =
            ferror(file) ? error_set(error, ST_INVALID, "%s", strerror(errno)) : close_section(&r);
    free(line);
    arena_free(&r.scratch);
    fclose(file);
    return status == ST_OK ? ST_OK
                           : error_set(error, ST_INVALID, "%s:%d: %s", path, r.line, error->detail);
}
