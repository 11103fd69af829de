#include "transfer/window.h"

#include <errno.h>
#include <string.h>

enum { BUFFER_BYTES = 4 * ROW_MAX_BYTES };

#define BYTE_ORDER_MARK SLICE("\xef\xbb\xbf")

enum status window_open(FILE *file, struct arena *arena, struct error *error, struct window *out)
{
    struct slice view;

    *out = (struct window){ .file = file, .buffer = arena_take(arena, BUFFER_BYTES), .line = 1 };
    TRY(window_view(out, error, &view));
    if (slice_starts(view, BYTE_ORDER_MARK))
        window_skip(out, BYTE_ORDER_MARK.len);
    return ST_OK;
}

enum status window_view(struct window *window, struct error *error, struct slice *out)
{
    size_t held = window->end - window->start;

    if (held <= ROW_MAX_BYTES && !feof(window->file)) {
        memmove(window->buffer, window->buffer + window->start, held);
        held += fread(window->buffer + held, 1, BUFFER_BYTES - held, window->file);
        window->start = 0;
        window->end = held;
    }
    *out = (struct slice){ window->buffer + window->start, held };
    if (ferror(window->file))
        return error_set(error, ST_INVALID, "cannot read the file: %s", strerror(errno));
    return ST_OK;
}

void window_skip(struct window *window, size_t bytes)
{
    const char *end = window->buffer + window->end;

    INSIST(bytes <= window->end - window->start);
    for (const char *at = window->buffer + window->start, *stop = at + bytes; at < stop; at++)
        window->line += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    window->start += bytes;
    window->offset += (int64_t)bytes;
}

enum status window_skip_line(struct window *window, struct error *error)
{
    for (;;) {
        struct slice view;
        TRY(window_view(window, error, &view));

        size_t bytes = window_first_line(view).len;
        window_skip(window, bytes < ROW_MAX_BYTES ? bytes : ROW_MAX_BYTES);
        if (bytes <= ROW_MAX_BYTES)
            return ST_OK;
    }
}

struct slice window_first_line(struct slice text)
{
    size_t bytes = 0;

    while (bytes < text.len && text.ptr[bytes] != '\n' && text.ptr[bytes] != '\r')
        bytes++;
    return slice_head(text, bytes + 1 + slice_starts(slice_skip(text, bytes), SLICE("\r\n")));
}

bool window_ends_line(struct slice text)
{
    return slice_ends(text, SLICE("\n")) || slice_ends(text, SLICE("\r"));
}
