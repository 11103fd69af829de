/* request_reader.h: reads one request from a non-blocking socket, however it arrives.
 *
 * Nearly every request arrives at once, and libfcgi reads it from the socket. Any other is moved to
 * a file in memory, since no socket buffer could hold it until it is whole. */
#pragma once

#include "http/request.h"
#include "server/frame.h"

struct request_reader {
    struct frame frame; /* Of the request that is being read, or was read last. */
    int spool_fd;       /* -1 unless a request has arrived in part, or its body waits. */
    size_t spooled_bytes;
};

enum read_result {
    READ_NOTHING, /* Call again when the socket is readable. */
    READ_PAUSED,  /* It has read what it was allowed to, and there may be more. */
    READ_WHOLE,
    READ_CLOSED,
    READ_BAD, /* If *fd is -1, it has been closed. */
};

/* Fills out, in arena, once the request is whole. Stops when spooled_bytes has reached spool_limit.
 */
MUST_CHECK enum read_result request_reader_read(struct request_reader *reader, int *fd,
                                                size_t spool_limit, struct arena *arena,
                                                struct request *out);

/* Gives the request the body that was too large to copy at first, if there is one. */
void request_reader_copy_body(struct request_reader *reader, struct arena *arena,
                              struct request *request);

/* Drops what it holds of a request. */
void request_reader_drop(struct request_reader *reader);

/* Reads and discards. True once the peer has closed. */
bool request_reader_discard(int fd);
