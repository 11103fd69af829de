#include "server/request_reader.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/fcgi.h"

enum { CHUNK_BYTES = 64 << 10 };

static enum read_result no_bytes(ssize_t received)
{
    return received < 0 && errno == EAGAIN ? READ_NOTHING : READ_CLOSED;
}

void request_reader_drop(struct request_reader *reader)
{
    if (reader->spool_fd >= 0)
        close(reader->spool_fd);
    reader->spooled_bytes = 0;
    reader->spool_fd = -1;
}

static bool spool(struct request_reader *reader, struct slice bytes)
{
    bytes.len = frame_scan(&reader->frame, bytes, BODY_MAX_BYTES);
    reader->spooled_bytes += bytes.len;
    return reader->frame.state != FRAME_MALFORMED &&
           write(reader->spool_fd, bytes.ptr, bytes.len) == (ssize_t)bytes.len;
}

/* The file is kept if it holds a body that may yet be wanted. */
static bool read_spool(struct request_reader *reader, size_t body_max_bytes, struct arena *arena,
                       struct request *out)
{
    lseek(reader->spool_fd, 0, SEEK_SET);

    const bool is_sound = fcgi_read(&reader->spool_fd, &reader->frame, body_max_bytes, arena, out);
    if (!is_sound || reader->frame.state != FRAME_WHOLE || out->body.len == out->body_bytes)
        request_reader_drop(reader);
    return is_sound;
}

static enum read_result take_pieces(struct request_reader *reader, int fd, size_t spool_limit,
                                    struct arena *arena, struct request *out)
{
    char chunk[CHUNK_BYTES];

    while (reader->frame.state == FRAME_PARTIAL) {
        if (reader->spooled_bytes >= spool_limit)
            return READ_PAUSED;

        const ssize_t received =
            recv(fd, chunk, MIN(sizeof chunk, spool_limit - reader->spooled_bytes), 0);
        if (received <= 0)
            return no_bytes(received);
        if (!spool(reader, (struct slice){ chunk, (size_t)received }))
            return READ_BAD;
    }
    return read_spool(reader, BODY_USUAL_MAX_BYTES, arena, out) ? READ_WHOLE : READ_BAD;
}

void request_reader_copy_body(struct request_reader *reader, struct arena *arena,
                              struct request *request)
{
    struct request again = { 0 };

    if (reader->spool_fd >= 0 && read_spool(reader, BODY_MAX_BYTES, arena, &again))
        request->body = again.body;
}

enum read_result request_reader_read(struct request_reader *reader, int *fd, size_t spool_limit,
                                     struct arena *arena, struct request *out)
{
    if (reader->spool_fd >= 0)
        return take_pieces(reader, *fd, spool_limit, arena, out);

    char peeked[FCGI_READ_BYTES];
    const ssize_t received = recv(*fd, peeked, sizeof peeked, MSG_PEEK);
    if (received <= 0)
        return no_bytes(received);

    reader->frame = (struct frame){ 0 };
    frame_scan(&reader->frame, (struct slice){ peeked, (size_t)received }, BODY_MAX_BYTES);
    if (reader->frame.state == FRAME_WHOLE)
        return fcgi_read(fd, &reader->frame, BODY_USUAL_MAX_BYTES, arena, out) ? READ_WHOLE
                                                                               : READ_BAD;

    reader->frame = (struct frame){ 0 };
    reader->spool_fd = memfd_create("request", MFD_CLOEXEC);
    return take_pieces(reader, *fd, spool_limit, arena, out);
}

bool request_reader_discard(int fd)
{
    char discarded[CHUNK_BYTES];
    ssize_t received;

    do
        received = recv(fd, discarded, sizeof discarded, 0);
    while (received > 0);
    return no_bytes(received) == READ_CLOSED;
}
