/* qr.c: the route that draws a link's QR code. */
#include "links/qr.h"

#include "base/number.h"
#include "http/input.h"
#include "http/routes.h"
#include "links/edit.h"
#include "links/short_url.h"

static enum status read_format(struct slice text, struct error *error, enum qr_format *out)
{
    const bool is_png = slice_equal_nocase(text, SLICE("png"));

    *out = is_png ? QR_PNG : QR_SVG;
    if (text.len > 0 && !is_png && !slice_equal_nocase(text, SLICE("svg")))
        return error_set(error, ST_INVALID, "must be svg or png");
    return ST_OK;
}

enum status handle_link_qr(struct exchange *x)
{
    static const char *const known[] = { "format", "size", "domain", NULL };
    struct task *task = &x->task;
    enum qr_format format;
    int64_t pixels = QR_DEFAULT_PIXELS;
    struct link_key key;
    struct link link;
    struct slice image;

    TRY(input_expect(x, known));
    TRY(error_blame(task->error, "format",
                    read_format(input_query(x, "format"), task->error, &format)));
    TRY(number_read("size", input_query(x, "size"), QR_MIN_PIXELS, QR_MAX_PIXELS, task->error,
                    &pixels));
    TRY(input_link_key(x, &key));
    TRY(edit_get(task, &x->caller, key, &link));
    TRY(error_blame(task->error, "size",
                    qr_draw(short_url_of(task, link.key), format, (unsigned)pixels, task->arena,
                            task->error, &image)));
    return reply_bytes(x, 200, format == QR_PNG ? "image/png" : "image/svg+xml", image);
}
