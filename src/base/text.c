#include "base/text.h"

#include <ctype.h>
#include <sodium.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <unistr.h>

enum { FIRST_BYTES = 256 };

void text_grow(struct text *text, size_t capacity)
{
    size_t doubled = text->capacity > 0 ? text->capacity * 2 : FIRST_BYTES;

    text->capacity = capacity > doubled ? capacity : doubled;
    char *grown = arena_take(text->arena, text->capacity);
    text->ptr = text->len > 0 ? memcpy(grown, text->ptr, text->len) : grown;
}

struct slice text_slice(struct text *text)
{
    if (text->len == 0)
        return SLICE("");
    text->ptr[text->len] = '\0';
    return (struct slice){ text->ptr, text->len };
}

/* By hand: bulk SQL is mostly numbers, and printf would double the cost of building it. */
void text_int(struct text *text, int64_t number)
{
    char digits[20];
    size_t at = sizeof digits;
    uint64_t left = number < 0 ? -(uint64_t)number : (uint64_t)number;

    do
        digits[--at] = (char)('0' + left % 10);
    while ((left /= 10) > 0);
    if (number < 0)
        text_char(text, '-');
    text_add(text, (struct slice){ digits + at, sizeof digits - at });
}

__attribute__((format(printf, 2, 0))) static void add_formatted(struct text *text,
                                                                const char *format, va_list values)
{
    va_list measured;

    va_copy(measured, values);
    int bytes = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    INSIST(bytes >= 0);
    vsnprintf(text_extend(text, (size_t)bytes), (size_t)bytes + 1, format, values);
}

void text_printf(struct text *text, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    add_formatted(text, format, values);
    va_end(values);
}

struct slice text_format(struct arena *arena, const char *format, ...)
{
    struct text text = text_in(arena);
    va_list values;

    va_start(values, format);
    add_formatted(&text, format, values);
    va_end(values);
    return text_slice(&text);
}

struct slice text_lower(struct arena *arena, struct slice s)
{
    char *lower = arena_take(arena, s.len + 1);

    for (size_t i = 0; i < s.len; i++)
        lower[i] = (char)tolower((unsigned char)s.ptr[i]);
    lower[s.len] = '\0';
    return (struct slice){ lower, s.len };
}

void text_hex(struct text *text, struct slice s)
{
    sodium_bin2hex(text_extend(text, s.len * 2), s.len * 2 + 1, (const unsigned char *)s.ptr,
                   s.len);
}

static bool xml_allows(ucs4_t character)
{
    if (character < ' ')
        return character == '\t' || character == '\n' || character == '\r';
    return character != 0xfffe && character != 0xffff;
}

static void add_reference(struct text *text, char character)
{
    text_add(text, SLICE("&#"));
    text_int(text, character);
    text_char(text, ';');
}

static bool needs_reference(char byte)
{
    return byte == '<' || byte == '>' || byte == '&' || byte == '"' || byte == '\'';
}

void text_markup(struct text *text, struct slice s)
{
    while (s.len > 0) {
        ucs4_t character = (unsigned char)s.ptr[0]; /* U+FFFD for invalid UTF-8. */
        const size_t bytes =
            character < 0x80 ? 1 : (size_t)u8_mbtouc(&character, (const uint8_t *)s.ptr, s.len);

        if (character == 0xfffd || !xml_allows(character))
            text_add(text, SLICE("\ufffd"));
        else if (needs_reference(s.ptr[0]))
            add_reference(text, s.ptr[0]);
        else if (bytes == 1)
            text_char(text, s.ptr[0]);
        else
            text_add(text, slice_head(s, bytes));
        s = slice_skip(s, bytes);
    }
}

void text_percent_encode(struct text *text, struct slice s, const char *keep)
{
    const struct slice kept = slice_of(keep);

    for (size_t i = 0; i < s.len; i++) {
        if (isalnum((unsigned char)s.ptr[i]) || slice_has(kept, s.ptr[i]))
            text_char(text, s.ptr[i]);
        else
            text_percent_byte(text, s.ptr[i]);
    }
}

static int digit_value(char hex)
{
    return (hex & 0xf) + (hex > '9' ? 9 : 0);
}

size_t text_decode_into(char *out, struct slice s, char plus)
{
    const char *const start = out;

    for (size_t i = 0; i < s.len; i++) {
        const char *at = s.ptr + i;

        if (at[0] == '%' && s.len - i > 2 && isxdigit((unsigned char)at[1]) &&
            isxdigit((unsigned char)at[2])) {
            *out++ = (char)(digit_value(at[1]) << 4 | digit_value(at[2]));
            i += 2;
        } else {
            *out++ = (char)(at[0] == '+' ? plus : at[0]);
        }
    }
    return (size_t)(out - start);
}

struct slice text_decoded(struct arena *arena, struct slice s)
{
    struct text text = text_in(arena);
    const size_t bytes = text_decode_into(text_extend(&text, s.len), s, '+');

    text.len = bytes;
    return text_slice(&text);
}

struct slice text_with_line(struct arena *arena, struct slice lines, struct slice line)
{
    struct text text = text_in(arena);

    text_grow(&text, lines.len + line.len + sizeof "\n");
    text_add(&text, lines);
    if (lines.len > 0)
        text_char(&text, '\n');
    text_add(&text, line);
    return text_slice(&text);
}
