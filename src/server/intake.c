#include "server/intake.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

#include "server/fcgi.h"

enum { CHUNK_BYTES = 64 << 10 };

static enum intake_result no_bytes(ssize_t received)
{
    return received < 0 && errno == EAGAIN ? INTAKE_NOTHING : INTAKE_CLOSED;
}

void intake_drop(struct intake *intake)
{
    if (intake->spool_fd >= 0)
        close(intake->spool_fd);
    intake->spooled_bytes = 0;
    intake->spool_fd = -1;
}

static bool spool(struct intake *intake, struct slice bytes)
{
    bytes.len = frame_scan(&intake->frame, bytes, BODY_MAX_BYTES);
    intake->spooled_bytes += bytes.len;
    return intake->frame.state != FRAME_MALFORMED &&
           write(intake->spool_fd, bytes.ptr, bytes.len) == (ssize_t)bytes.len;
}

/* The file is kept if it holds a body that may yet be wanted. */
static bool read_spool(struct intake *intake, size_t body_max_bytes, struct arena *arena,
                       struct request *out)
{
    lseek(intake->spool_fd, 0, SEEK_SET);

    const bool is_sound = fcgi_read(&intake->spool_fd, &intake->frame, body_max_bytes, arena, out);
    if (!is_sound || intake->frame.state != FRAME_WHOLE || out->body.len == out->body_bytes)
        intake_drop(intake);
    return is_sound;
}

static enum intake_result take_pieces(struct intake *intake, int fd, size_t spool_limit,
                                      struct arena *arena, struct request *out)
{
    char chunk[CHUNK_BYTES];

    while (intake->frame.state == FRAME_PARTIAL) {
        if (intake->spooled_bytes >= spool_limit)
            return INTAKE_PAUSED;

        const ssize_t received =
            recv(fd, chunk, MIN(sizeof chunk, spool_limit - intake->spooled_bytes), 0);
        if (received <= 0)
            return no_bytes(received);
        if (!spool(intake, (struct slice){ chunk, (size_t)received }))
            return INTAKE_BAD;
    }
    return read_spool(intake, BODY_USUAL_MAX_BYTES, arena, out) ? INTAKE_WHOLE : INTAKE_BAD;
}

void intake_copy_body(struct intake *intake, struct arena *arena, struct request *request)
{
    struct request again = { 0 };

    if (intake->spool_fd >= 0 && read_spool(intake, BODY_MAX_BYTES, arena, &again))
        request->body = again.body;
}

enum intake_result intake_take(struct intake *intake, int *fd, size_t spool_limit,
                               struct arena *arena, struct request *out)
{
    if (intake->spool_fd >= 0)
        return take_pieces(intake, *fd, spool_limit, arena, out);

    char peeked[FCGI_READ_BYTES];
    const ssize_t received = recv(*fd, peeked, sizeof peeked, MSG_PEEK);
    if (received <= 0)
        return no_bytes(received);

    intake->frame = (struct frame){ 0 };
    frame_scan(&intake->frame, (struct slice){ peeked, (size_t)received }, BODY_MAX_BYTES);
    if (intake->frame.state == FRAME_WHOLE)
        return fcgi_read(fd, &intake->frame, BODY_USUAL_MAX_BYTES, arena, out) ? INTAKE_WHOLE
                                                                               : INTAKE_BAD;

    intake->frame = (struct frame){ 0 };
    intake->spool_fd = memfd_create("request", MFD_CLOEXEC);
    return take_pieces(intake, *fd, spool_limit, arena, out);
}

bool intake_discard(int fd)
{
    char discarded[CHUNK_BYTES];
    ssize_t received;

    do
        received = recv(fd, discarded, sizeof discarded, 0);
    while (received > 0);
    return no_bytes(received) == INTAKE_CLOSED;
}
