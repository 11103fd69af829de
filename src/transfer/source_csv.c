#include <inttypes.h>
#include <string.h>

#include "transfer/sheet.h"
#include "transfer/source.h"

enum { HEADER_LINES_MAX = 50 };

static const char delimiters[] = { ',', ';', '\t', '|' };

struct csv_source {
    struct source source;
    struct window *window;
    char delimiter;
};

/* One guess at how a file is laid out. */
struct layout {
    char delimiter;
    struct slices header;
    size_t rows_at; /* In bytes. */
    size_t score;   /* 0: it does not fit. */
};

static bool is_url(struct slice cell)
{
    struct slice scheme = slice_until(slice_trim(cell), ": ,;\t|\"");

    return scheme.len > 0 && slice_starts(slice_skip(slice_trim(cell), scheme.len), SLICE("://"));
}

/* Takes the first line of text for a header. */
static struct layout by_names(struct slice text, char delimiter, const struct column_map *map,
                              struct arena *arena)
{
    struct sheet_record record = sheet_read(text, delimiter, arena);
    struct columns columns = columns_recognise(record.cells, map);
    size_t url_at = columns.position[COLUMN_URL];
    struct layout layout = { delimiter, record.cells, record.bytes, 0 };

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
        delimiter, { arena_new(arena, struct slice, cells.count), cells.count }, 0, 0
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
    if (columns.position[COLUMN_URL] > 0 && is_url(cells.items[columns.position[COLUMN_URL] - 1]))
        layout.score = cells.count;
    return layout;
}

typedef struct layout guess_fn(struct slice text, char delimiter, const struct column_map *map,
                               struct arena *arena);

/* The best of the first lines, or with at_first_fit the first that fits at all. */
static struct layout search(struct slice text, guess_fn *guess, bool at_first_fit,
                            const struct column_map *map, struct arena *arena)
{
    struct arena scratch = { 0 };
    size_t best = 0, best_at = 0, at = 0;
    char best_delimiter = delimiters[0];

    for (int lines = 0; lines < HEADER_LINES_MAX && !(at_first_fit && best > 0); lines++) {
        struct slice rest = slice_skip(text, at);
        for (size_t i = 0; i < COUNT_OF(delimiters); i++) {
            size_t score = guess(rest, delimiters[i], map, &scratch).score;
            if (score > best) {
                best = score;
                best_at = at;
                best_delimiter = delimiters[i];
            }
            arena_reset(&scratch);
        }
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

static bool repeats_header(const struct source *source, struct slices cells)
{
    size_t at = source->columns.position[COLUMN_URL] - 1;

    return at < cells.count && slice_equal(cells.items[at], source->header.items[at]);
}

static const char *fault_of(const struct source *source, struct sheet_record record,
                            struct slice text)
{
    size_t width = source->header.count;

    if (record.bytes >= ROW_MAX_BYTES)
        return "the row is longer than 128 KiB";
    if (record.unclosed)
        return "a quote is opened and never closed";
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
        *out = (struct row){ csv->window->line, record.cells, fault_of(source, record, text) };
        window_skip(csv->window, record.bytes);
        if (record.bytes >= ROW_MAX_BYTES)
            return window_skip_line(csv->window, error);
        if (!sheet_is_blank(record.cells) && !repeats_header(source, record.cells))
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

    struct layout layout = search(text, by_names, false, map, arena);
    bool has_header = layout.score > 0;
    if (!has_header)
        layout = search(text, by_content, true, map, arena);
    if (layout.score == 0)
        return explain_absence(text, error);

    window_skip(window, layout.rows_at);
    *csv = (struct csv_source){
        .source = { layout.header, columns_recognise(layout.header, map), .next = next_row },
        .window = window,
        .delimiter = layout.delimiter,
    };
    if (!has_header && window->line > 1)
        error_set(&csv->source.remark, ST_OK, "the lines before line %" PRId64 " were not read",
                  window->line);
    TRY(columns_check(&csv->source.columns, layout.header, map, error));
    *out = &csv->source;
    return ST_OK;
}
