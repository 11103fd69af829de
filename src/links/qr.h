/* qr.h: QR codes, black on white, with the quiet zone that readers need. */
#pragma once

#include "base/arena.h"
#include "base/status.h"

enum qr_format { QR_SVG, QR_PNG };
enum { QR_MIN_PIXELS = 64, QR_DEFAULT_PIXELS = 512, QR_MAX_PIXELS = 2048 };

/* A square image with that many pixels to a side. ST_INVALID: they are too few for the text. */
MUST_CHECK enum status qr_draw(struct slice text, enum qr_format format, unsigned pixels,
                               struct arena *arena, struct error *error, struct slice *out);
