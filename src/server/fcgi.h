/* fcgi.h: has libfcgi parse a request that has wholly arrived. This is the only file that knows
 * the library, and it sets two fields that the library calls private: tests/unit/server/fcgi.c pins
 * what it relies on. */
#pragma once

#include "http/request.h"
#include "server/frame.h"

/* libfcgi asks for this much at once, so a request of up to this size leaves nothing unread. */
enum { FCGI_READ_BYTES = 8192 };

/* Once per process, before any thread is started. */
void fcgi_start(void);

/* Reads the request that frame describes from *fd, into arena, without its body if that has more
 * than body_max_bytes. False if it is malformed; the
 * library may then have closed the descriptor, and *fd is -1. */
MUST_CHECK bool fcgi_read(int *fd, const struct frame *frame, size_t body_max_bytes,
                          struct arena *arena, struct request *out);
