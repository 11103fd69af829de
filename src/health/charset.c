#include "health/charset.h"

#include <errno.h>
#include <iconv.h>
#include <unistr.h>

#include "base/text.h"

#define NO_CONVERTER ((iconv_t)-1) /* NOLINT(performance-no-int-to-ptr) */

enum { UTF8_MAX_BYTES = 4 };

/* Browsers read these as the larger encodings that Windows has made of them, and pages rely on it.
 */
static const struct {
    const char *iconv_name, *const *names;
} supersets[] = {
    { "windows-1252", (const char *const[]){ "iso-8859-1", "iso8859-1", "iso_8859-1", "latin1",
                                             "us-ascii", "ascii", NULL } },
    { "windows-1254", (const char *const[]){ "iso-8859-9", "latin5", NULL } },
    { "cp874", (const char *const[]){ "tis-620", "iso-8859-11", "windows-874", NULL } },
    { "cp932", (const char *const[]){ "shift_jis", "shift-jis", "sjis", "x-sjis", NULL } },
    { "cp949", (const char *const[]){ "euc-kr", "ks_c_5601-1987", "windows-949", NULL } },
    { "gb18030", (const char *const[]){ "gb2312", "gbk", "x-gbk", NULL } },
};

struct slice charset_in_content_type(struct slice content_type, struct arena *arena)
{
    const struct slice type = text_lower(arena, content_type), mark = SLICE("charset=");
    const struct slice name = slice_trim(slice_skip(type, slice_find(type, mark) + mark.len));
    const bool is_quoted = slice_starts(name, SLICE("\"")) || slice_starts(name, SLICE("'"));

    return slice_until(slice_skip(name, is_quoted), "\"';, ");
}

struct slice charset_of_mark(struct slice bytes)
{
    if (slice_starts(bytes, SLICE("\xff\xfe")) || slice_starts(bytes, SLICE("\xfe\xff")))
        return SLICE("utf-16");
    return slice_starts(bytes, SLICE("\xef\xbb\xbf")) ? SLICE("utf-8") : SLICE("");
}

bool charset_looks_like_utf8(struct slice bytes)
{
    const uint8_t *start = (const uint8_t *)bytes.ptr, *fault = u8_check(start, bytes.len);
    const size_t valid = fault ? (size_t)(fault - start) : bytes.len;

    return bytes.len - valid < UTF8_MAX_BYTES && !slice_is_ascii(slice_head(bytes, valid));
}

static iconv_t open_decoder(struct slice name, struct arena *arena)
{
    name = text_lower(arena, slice_trim(name));
    for (size_t i = 0; i < COUNT_OF(supersets); i++)
        if (slice_is_among(name, supersets[i].names))
            return iconv_open("UTF-8", supersets[i].iconv_name);
    if (name.len == 0 || !slice_is_alnum(name, "-_"))
        return NO_CONVERTER;
    return iconv_open("UTF-8", arena_copy(arena, name).ptr);
}

bool charset_decode(struct slice name, struct slice bytes, struct arena *arena, struct slice *out)
{
    iconv_t decoder = open_decoder(name, arena);
    struct text text = text_in(arena);

    if (decoder == NO_CONVERTER)
        return false;
    for (bool is_last = false; !is_last;) {
        char part[4096], *end = part;

        /* The last call brings out a letter that is held back in case an accent follows. */
        is_last = bytes.len == 0;
        const bool is_stuck = iconv(decoder, is_last ? NULL : (char **)&bytes.ptr, &bytes.len, &end,
                                    &(size_t){ sizeof part }) == (size_t)-1 &&
                              errno != E2BIG;

        text_add(&text, (struct slice){ part, (size_t)(end - part) });
        if (is_stuck) {
            text_str(&text, "\ufffd");
            bytes = slice_skip(bytes, 1);
        }
    }
    iconv_close(decoder);
    *out = text_slice(&text);
    return true;
}
