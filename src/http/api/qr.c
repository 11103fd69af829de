/* qr.c: the route that draws a link's QR code. */
#include "links/qr.h"

#include "base/number.h"
#include "http/input.h"
#include "http/routes.h"
#include "links/edit.h"
#include "links/short_url.h"

enum status handle_link_qr(struct exchange *x)
{
    static const char *const known[] = { "format", "size", "domain", NULL };
    struct task *task = &x->task;
    const struct slice name = input_query(x, "format");
    const enum qr_format format = slice_equal_nocase(name, SLICE("png")) ? QR_PNG : QR_SVG;
    int64_t pixels = QR_DEFAULT_PIXELS;
    struct link_key key;
    struct link link;
    struct slice image;

    TRY(input_expect(x, known));
    if (format == QR_SVG && name.len > 0 && !slice_equal_nocase(name, SLICE("svg")))
        return error_in(task->error, "format", ST_INVALID, "must be svg or png");
    TRY(number_read("size", input_query(x, "size"), QR_MIN_PIXELS, QR_MAX_PIXELS, task->error,
                    &pixels));
    TRY(input_link_key(x, &key));
    TRY(edit_get(task, &x->caller, key, &link));
    TRY(error_blame(task->error, "size",
                    qr_draw(short_url_of(task, link.key), format, (unsigned)pixels, task->arena,
                            task->error, &image)));
    return reply_bytes(x, 200, format == QR_PNG ? "image/png" : "image/svg+xml", image);
}
