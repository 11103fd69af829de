/* The routes that report visits, and the one that draws a link's QR code. */
#include "http/input.h"
#include "http/routes.h"
#include "links/edit.h"
#include "links/present.h"
#include "links/qr.h"
#include "visits/report.h"

static struct report_options options_of(struct exchange *x)
{
    return (struct report_options){
        .from = input_query(x, "from"),
        .to = input_query(x, "to"),
        .interval = input_query(x, "interval"),
        .tag = input_query(x, "tag"),
        .limit = input_query(x, "limit"),
    };
}

enum status handle_link_stats(struct exchange *x)
{
    static const char *const known[] = { "from", "to", "interval", "domain", NULL };
    const struct report_options options = options_of(x);
    json_object *report = json_root_object(x->task.arena);
    struct link_key key;

    TRY(input_expect(x, known));
    TRY(input_link_key(x, &key));
    TRY(report_link(&x->task, &x->caller, key, &options, report));
    return reply_json(x, 200, report);
}

enum status handle_stats(struct exchange *x)
{
    static const char *const known[] = { "from", "to", "tag", "limit", NULL };
    const struct report_options options = options_of(x);
    json_object *report = json_root_object(x->task.arena);

    TRY(input_expect(x, known));
    TRY(report_overview(&x->task, &x->caller, &options, report));
    return reply_json(x, 200, report);
}

static enum status read_format(struct slice text, struct error *error, enum qr_format *out)
{
    const bool is_png = slice_equal_nocase(text, SLICE("png"));

    *out = is_png ? QR_PNG : QR_SVG;
    if (text.len > 0 && !is_png && !slice_equal_nocase(text, SLICE("svg")))
        return error_set(error, ST_INVALID, "must be svg or png");
    return ST_OK;
}

static enum status read_size(struct slice text, struct error *error, int64_t *out)
{
    *out = QR_DEFAULT_PIXELS;
    if (text.len > 0 && (!slice_to_int(text, out) || *out < QR_MIN_PIXELS || *out > QR_MAX_PIXELS))
        return error_set(error, ST_INVALID, "must be a number of pixels from %d to %d",
                         QR_MIN_PIXELS, QR_MAX_PIXELS);
    return ST_OK;
}

enum status handle_link_qr(struct exchange *x)
{
    static const char *const known[] = { "format", "size", "domain", NULL };
    struct task *task = &x->task;
    enum qr_format format;
    int64_t pixels;
    struct link_key key;
    struct link link;
    struct slice image;

    TRY(input_expect(x, known));
    TRY(error_blame(task->error, "format",
                    read_format(input_query(x, "format"), task->error, &format)));
    TRY(error_blame(task->error, "size", read_size(input_query(x, "size"), task->error, &pixels)));
    TRY(input_link_key(x, &key));
    TRY(edit_get(task, &x->caller, key, &link));
    TRY(error_blame(task->error, "size",
                    qr_draw(present_short_url(task, link.key), format, (unsigned)pixels,
                            task->arena, task->error, &image)));
    return reply_bytes(x, 200, format == QR_PNG ? "image/png" : "image/svg+xml", image);
}
