#include "transfer/formats/read_buffer.h"

#include <errno.h>
#include <string.h>

enum { BUFFER_BYTES = 4 * ROW_MAX_BYTES };

#define BYTE_ORDER_MARK SLICE("\xef\xbb\xbf")

enum status read_buffer_open(FILE *file, struct arena *arena, struct error *error,
                             struct read_buffer *out)
{
    struct slice ahead;

    *out =
        (struct read_buffer){ .file = file, .buffer = arena_take(arena, BUFFER_BYTES), .line = 1 };
    TRY(read_buffer_peek(out, error, &ahead));
    if (slice_starts(ahead, BYTE_ORDER_MARK))
        read_buffer_skip(out, BYTE_ORDER_MARK.len);
    return ST_OK;
}

enum status read_buffer_peek(struct read_buffer *input, struct error *error, struct slice *out)
{
    size_t held = input->end - input->start;

    if (held <= ROW_MAX_BYTES && !feof(input->file)) {
        memmove(input->buffer, input->buffer + input->start, held);
        held += fread(input->buffer + held, 1, BUFFER_BYTES - held, input->file);
        input->start = 0;
        input->end = held;
    }
    *out = (struct slice){ input->buffer + input->start, held };
    if (ferror(input->file))
        return error_set(error, ST_INVALID, "cannot read the file: %s", strerror(errno));
    return ST_OK;
}

void read_buffer_skip(struct read_buffer *input, size_t bytes)
{
    const char *end = input->buffer + input->end;

    INSIST(bytes <= input->end - input->start);
    for (const char *at = input->buffer + input->start, *stop = at + bytes; at < stop; at++)
        input->line += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    input->start += bytes;
    input->offset += (int64_t)bytes;
}

enum status read_buffer_skip_line(struct read_buffer *input, struct error *error)
{
    for (;;) {
        struct slice ahead;
        TRY(read_buffer_peek(input, error, &ahead));

        size_t bytes = read_buffer_first_line(ahead).len;
        read_buffer_skip(input, bytes < ROW_MAX_BYTES ? bytes : ROW_MAX_BYTES);
        if (bytes <= ROW_MAX_BYTES)
            return ST_OK;
    }
}

struct slice read_buffer_first_line(struct slice text)
{
    size_t bytes = 0;

    while (bytes < text.len && text.ptr[bytes] != '\n' && text.ptr[bytes] != '\r')
        bytes++;
    return slice_head(text, bytes + 1 + slice_starts(slice_skip(text, bytes), SLICE("\r\n")));
}

bool read_buffer_ends_line(struct slice text)
{
    return slice_ends(text, SLICE("\n")) || slice_ends(text, SLICE("\r"));
}
