#include "links/qr.h"

#include <png.h>
#include <qrencode.h>

#include "base/text.h"

enum { QUIET_MODULES = 4 };

static bool is_dark(const QRcode *code, unsigned x, unsigned y)
{
    return code->data[y * (unsigned)code->width + x] & 1;
}

static struct slice draw_svg(const QRcode *code, unsigned pixels, struct arena *arena)
{
    const unsigned width = (unsigned)code->width;
    const unsigned side = width + 2 * QUIET_MODULES;
    struct text svg = text_in(arena);

    text_printf(&svg,
                "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%u\" height=\"%u\" "
                "viewBox=\"0 0 %u %u\" shape-rendering=\"crispEdges\">"
                "<rect width=\"%u\" height=\"%u\" fill=\"#fff\"/><path d=\"",
                pixels, pixels, side, side, side, side);
    for (unsigned y = 0; y < width; y++) {
        for (unsigned x = 0; x < width; x++) {
            unsigned run = 0;
            while (x + run < width && is_dark(code, x + run, y))
                run++;
            if (run > 0)
                text_printf(&svg, "M%u %uh%uv1h-%uz", x + QUIET_MODULES, y + QUIET_MODULES, run,
                            run);
            x += run;
        }
    }
    text_str(&svg, "\"/></svg>\n");
    return text_slice(&svg);
}

/* Modules are a whole number of pixels, and the quiet zone takes what is left over. */
static struct slice draw_png(const QRcode *code, unsigned pixels, struct arena *arena)
{
    const unsigned scale = pixels / ((unsigned)code->width + 2 * QUIET_MODULES);
    const unsigned drawn = scale * (unsigned)code->width;
    const size_t margin = (pixels - drawn) / 2;
    static const uint8_t palette[] = { 0xff, 0x00 };
    uint8_t *dark = arena_new(arena, uint8_t, (size_t)pixels * pixels);

    for (unsigned y = 0; y < drawn; y++)
        for (unsigned x = 0; x < drawn; x++)
            dark[(margin + y) * pixels + margin + x] = is_dark(code, x / scale, y / scale);

    png_image image = { .version = PNG_IMAGE_VERSION,
                        .width = pixels,
                        .height = pixels,
                        .format = PNG_FORMAT_GRAY | PNG_FORMAT_FLAG_COLORMAP,
                        .colormap_entries = COUNT_OF(palette) };
    png_alloc_size_t bytes = (size_t)pixels * pixels; /* Eight times what the bits need. */
    char *png = arena_take(arena, bytes);
    INSIST(png_image_write_to_memory(&image, png, &bytes, 0, dark, 0, palette));
    return (struct slice){ png, bytes };
}

static void release(void *code)
{
    QRcode_free(code);
}

enum status qr_draw(struct slice text, enum qr_format format, unsigned pixels, struct arena *arena,
                    struct error *error, struct slice *out)
{
    QRcode *code = QRcode_encodeData((int)text.len, (const uint8_t *)text.ptr, 0, QR_ECLEVEL_M);

    if (!code)
        return error_set(error, ST_INVALID, "no QR code can hold %zu bytes", text.len);
    arena_adopt(arena, code, release);

    const unsigned side = (unsigned)code->width + 2 * QUIET_MODULES;
    if (pixels < side)
        return error_set(error, ST_INVALID, "must be at least %u for so long a URL", side);
    *out = format == QR_PNG ? draw_png(code, pixels, arena) : draw_svg(code, pixels, arena);
    return ST_OK;
}
