#include <inttypes.h>
#include <string.h>

#include "transfer/sheet.h"
#include "transfer/source.h"

enum { HEADER_LINES_MAX = 50 };

static const char delimiters[] = { ',', ';', '\t', '|' };

struct csv_source {
    struct source source;
    struct window *window;
    const struct column_map *map;
    char delimiter;
};

/* One guess at how a file is laid out. */
struct layout {
    char delimiter;
    struct slices header;
    size_t rows_at; /* In bytes. */
    size_t score;   /* 0: it does not fit. */
    size_t url_at;  /* From 1. */
};

static bool is_url(struct slice cell)
{
    struct slice scheme = slice_until(slice_trim(cell), ": ,;\t|\"");

    return scheme.len > 0 && slice_starts(slice_skip(slice_trim(cell), scheme.len), SLICE("://"));
}

static bool has_url_at(struct slices cells, size_t position)
{
    return position > 0 && position <= cells.count && is_url(cells.items[position - 1]);
}

/* Takes the first line of text for a header. */
static struct layout by_names(struct slice text, char delimiter, const struct column_map *map,
                              struct arena *arena)
{
    struct sheet_record record = sheet_read(text, delimiter, arena);
    struct columns columns = columns_recognise(record.cells, map);
    size_t url_at = columns.position[COLUMN_URL];
    struct layout layout = { delimiter, record.cells, record.bytes, 0, url_at };

    if (url_at == 0 || (slice_is_digits(map->header[COLUMN_URL]) &&
                        !columns_is_url_header(record.cells.items[url_at - 1])))
        return layout;
    if (record.cells.count == 1)
        layout.delimiter = SHEET_NO_DELIMITER;
    layout.score = 2 * columns.known + 1 + (record.cells.count > 1);
    return layout;
}

/* Takes it for the first row: of a bare list of URLs, or of columns that are mapped by position. */
static struct layout by_content(struct slice text, char delimiter, const struct column_map *map,
                                struct arena *arena)
{
    struct slices cells = sheet_read(text, delimiter, arena).cells;
    struct columns columns = columns_recognise(cells, map);
    struct layout layout = {
        .delimiter = delimiter,
        .header = { arena_new(arena, struct slice, cells.count), cells.count },
    };

    if (!map->given[COLUMN_URL]) {
        if (cells.count != 1 || slice_until(cells.items[0], ",;\t|").len < cells.items[0].len)
            return layout;
        layout.delimiter = SHEET_NO_DELIMITER;
        columns.position[COLUMN_URL] = 1;
    }
    for (enum column column = 0; column < COLUMN_COUNT; column++)
        if (columns.position[column] > 0 && (column == COLUMN_URL || map->given[column]))
            layout.header.items[columns.position[column] - 1] = slice_of(column_name(column));
    layout.url_at = columns.position[COLUMN_URL];
    if (has_url_at(cells, layout.url_at))
        layout.score = cells.count;
    return layout;
}

typedef struct layout guess_fn(struct slice text, char delimiter, const struct column_map *map,
                               struct arena *arena);

/* The best of the first lines. The search ends at a table's first link, which a later line that
 * looks more like a header would otherwise hide. A header of one cell may be only a title. */
static struct layout search(struct slice text, guess_fn *guess, const struct column_map *map,
                            struct arena *arena)
{
    struct arena scratch = { 0 };
    struct layout best = { .delimiter = delimiters[0] };
    size_t best_at = 0, at = 0;
    char best_delimiter = delimiters[0];

    for (int lines = 0; lines < HEADER_LINES_MAX; lines++) {
        struct slice rest = slice_skip(text, at);
        if (best.header.count > 1 &&
            has_url_at(sheet_read(rest, best.delimiter, &scratch).cells, best.url_at))
            break;
        for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
            struct layout layout = guess(rest, delimiters[i], map, &scratch);
            if (layout.score > best.score) {
                best = layout;
                best_at = at;
                best_delimiter = delimiters[i];
            }
            arena_reset(&scratch);
        }
        if (best.score > 0 && best.rows_at == 0)
            break;
        at += window_first_line(rest).len;
    }
    arena_free(&scratch);

    struct layout layout = guess(slice_skip(text, best_at), best_delimiter, map, arena);
    layout.rows_at += best_at;
    return layout;
}

static enum status explain_absence(struct slice text, struct error *error)
{
    struct slice first = slice_trim(window_first_line(slice_trim(text)));

    if (first.len == 0)
        return error_set(error, ST_INVALID, "the file is empty");
    if (slice_has(text, '\0'))
        return error_set(error, ST_INVALID,
                         "the file is not UTF-8 text: unpack it, or save it as CSV UTF-8");
    return error_set(error, ST_INVALID,
                     "found no column of URLs in the first %d lines, which begin '%.*s': name it "
                     "with --map url=HEADER, or by its position with --map url=2",
                     HEADER_LINES_MAX, SLICE_ARG(slice_head(first, 150)));
}

/* Files that were joined have a header each. *out tells whether cells are one. */
static enum status check_header(const struct csv_source *csv, struct row row, struct error *error,
                                bool *out)
{
    const struct source *source = &csv->source;
    size_t url_at = source->columns.position[COLUMN_URL];

    *out = false;
    for (size_t i = 0; i < row.cells.count; i++)
        if (slice_has(row.cells.items[i], ':'))
            return ST_OK;

    struct columns columns = columns_recognise(row.cells, csv->map);
    *out = url_at <= row.cells.count &&
           slice_equal(row.cells.items[url_at - 1], source->header.items[url_at - 1]);
    if (!*out && (columns.position[COLUMN_URL] == 0 || columns.known < 2))
        return ST_OK;
    *out = true;
    if (memcmp(columns.position, source->columns.position, sizeof columns.position) == 0)
        return ST_OK;
    return error_set(error, ST_INVALID,
                     "line %" PRId64 ": a table with other columns begins here: import it and what "
                     "follows as a file of its own",
                     row.line);
}

/* Two stray quotes make one sound cell of all the rows between them. */
static bool hides_rows(const struct csv_source *csv, struct slice record)
{
    struct arena scratch = { 0 };
    bool found = false;

    while (!found && (record = slice_skip(record, window_first_line(record).len)).len > 0) {
        struct slices cells = sheet_read(window_first_line(record), csv->delimiter, &scratch).cells;
        found = cells.count == csv->source.header.count &&
                has_url_at(cells, csv->source.columns.position[COLUMN_URL]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    return found;
}

static const char *fault_of(const struct csv_source *csv, struct sheet_record record,
                            struct slice text)
{
    size_t width = csv->source.header.count;

    if (record.bytes >= ROW_MAX_BYTES)
        return "the row is longer than 128 KiB";
    if (record.unclosed)
        return "a quote is opened and never closed";
    if (hides_rows(csv, slice_head(text, record.bytes)))
        return "a quote is closed only on a later line, and hides the rows between";
    if (record.cells.count > width &&
        !sheet_is_blank((struct slices){ record.cells.items + width, record.cells.count - width }))
        return "the row has more cells than the header: put quotes around a cell that holds the "
               "delimiter";
    if (record.cells.count < width && !window_ends_line(slice_head(text, record.bytes)))
        return "the file ends in the middle of this row, as if it were cut off";
    return NULL;
}

/* A spreadsheet can save a million of these, which must take no memory. */
static bool is_empty_row(struct slice line, char delimiter)
{
    for (size_t i = 0; i < line.len; i++)
        if (line.ptr[i] != delimiter && !slice_has(SLICE(" \t\r\n\""), line.ptr[i]))
            return false;
    return slice_count(line, '"') % 2 == 0;
}

static enum status next_row(struct source *source, struct arena *arena, struct error *error,
                            struct row *out)
{
    struct csv_source *csv = (struct csv_source *)source;

    for (;;) {
        struct slice text;
        TRY(window_view(csv->window, error, &text));
        if (text.len == 0)
            return ST_NOT_FOUND;
        if (is_empty_row(window_first_line(text), csv->delimiter)) {
            window_skip(csv->window, window_first_line(text).len);
            continue;
        }

        struct sheet_record record =
            sheet_read(slice_head(text, ROW_MAX_BYTES), csv->delimiter, arena);
        *out = (struct row){ csv->window->line, record.cells, fault_of(csv, record, text) };
        window_skip(csv->window, record.bytes);
        if (record.bytes >= ROW_MAX_BYTES)
            return window_skip_line(csv->window, error);

        bool is_header;
        TRY(check_header(csv, *out, error, &is_header));
        if (!is_header && !sheet_is_blank(record.cells))
            return ST_OK;
    }
}

enum status source_from_csv(struct window *window, const struct column_map *map,
                            struct arena *arena, struct error *error, struct source **out)
{
    struct csv_source *csv = arena_new(arena, struct csv_source, 1);
    struct slice text;

    TRY(window_view(window, error, &text));
    text = slice_head(text, ROW_MAX_BYTES);

    struct layout layout = search(text, by_names, map, arena);
    bool has_header = layout.score > 0;
    if (!has_header)
        layout = search(text, by_content, map, arena);
    if (layout.score == 0)
        return explain_absence(text, error);

    window_skip(window, layout.rows_at);
    *csv = (struct csv_source){
        .source = { layout.header, columns_recognise(layout.header, map), .next = next_row },
        .window = window,
        .map = map,
        .delimiter = layout.delimiter,
    };
    if (has_header ? memmem(text.ptr, layout.rows_at, "://", 3) != NULL : window->line > 1)
        snprintf(csv->source.remark, sizeof csv->source.remark,
                 "no link was read from before line %" PRId64, window->line);
    TRY(columns_check(&csv->source.columns, layout.header, map, error));
    *out = &csv->source;
    return ST_OK;
}
