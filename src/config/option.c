#include "config/option.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/url.h"

enum { SECRET_MAX_BYTES = 4096 };

struct unit {
    const char *suffix;
    int64_t factor;
};

/* A number and one of units, which run from large to small. */
static enum status read_quantity(const struct option_row *row, struct slice text,
                                 const struct unit *units, const char *what, struct error *error,
                                 int64_t *out)
{
    size_t digits = 0;
    int64_t value;

    while (digits < text.len && isdigit((unsigned char)text.ptr[digits]))
        digits++;
    const struct unit *unit = units, *low = units, *high = units;
    while (unit->suffix &&
           !slice_equal_nocase(slice_trim(slice_skip(text, digits)), slice_of(unit->suffix)))
        unit++;
    if (slice_to_int(slice_head(text, digits), &value) && (unit->suffix || slice_is(text, "0")) &&
        !__builtin_mul_overflow(value, unit->factor, &value) && value >= row->min &&
        value <= row->max) {
        *out = value;
        return ST_OK;
    }

    while (row->min % low->factor != 0)
        low++;
    while (row->max % high->factor != 0)
        high++;
    return error_set(error, ST_INVALID, "'%.*s' is not %s from %" PRId64 "%s to %" PRId64 "%s",
                     SLICE_ARG(text), what, row->min / low->factor, row->min ? low->suffix : "",
                     row->max / high->factor, high->suffix);
}

enum status option_number(const struct option_row *row, struct slice text, struct arena *arena,
                          struct error *error, void *field)
{
    static const struct unit units[] = { { "", 1 }, { 0 } };

    return read_quantity(row, text, units, "a whole number", error, field);
}

enum status option_duration(const struct option_row *row, struct slice text, struct arena *arena,
                            struct error *error, void *field)
{
    static const struct unit units[] = {
        { "d", 86400000 }, { "h", 3600000 }, { "m", 60000 }, { "s", 1000 }, { "ms", 1 }, { 0 },
    };

    return read_quantity(row, text, units, "a duration, with its unit,", error, field);
}

enum status option_size(const struct option_row *row, struct slice text, struct arena *arena,
                        struct error *error, void *field)
{
    static const struct unit units[] = { { "G", 1 << 30 }, { "M", 1 << 20 }, { "K", 1024 }, { 0 } };

    return read_quantity(row, text, units, "a size, with its unit,", error, field);
}

enum status option_flag(const struct option_row *row, struct slice text, struct arena *arena,
                        struct error *error, void *field)
{
    static const char *const words[] = { "false", "true", "no", "yes", "off", "on", "0", "1" };

    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (slice_equal_nocase(text, slice_of(words[i]))) {
            *(bool *)field = i % 2 == 1;
            return ST_OK;
        }
    }
    return error_set(error, ST_INVALID, "'%.*s' is neither true nor false", SLICE_ARG(text));
}

enum status option_text(const struct option_row *row, struct slice text, struct arena *arena,
                        struct error *error, void *field)
{
    if (!slice_is_printable(text))
        return error_set(error, ST_INVALID, "must be UTF-8 text without control characters");
    if ((int64_t)text.len < row->min || (int64_t)text.len > row->max)
        return error_set(error, ST_INVALID, "must be from %" PRId64 " to %" PRId64 " bytes long",
                         row->min, row->max);
    *(struct slice *)field = arena_copy(arena, text);
    return ST_OK;
}

enum status option_secret(const struct option_row *row, struct slice text, struct arena *arena,
                          struct error *error, void *field)
{
    *(struct slice *)field = arena_copy(arena, text);
    return ST_OK;
}

enum status option_url(const struct option_row *row, struct slice text, struct arena *arena,
                       struct error *error, void *field)
{
    struct url url = { 0 };

    if (text.len > 0 || row->min > 0) {
        TRY(url_parse(text, arena, error, &url));
        if (!slice_is(url.scheme, "http") && !slice_is(url.scheme, "https"))
            return error_set(error, ST_INVALID, "must start with http:// or https://");
    }
    *(struct slice *)field = arena_copy(arena, url.text);
    return ST_OK;
}

enum status option_list(const struct option_row *row, struct slice text, struct arena *arena,
                        struct error *error, void *field)
{
    struct slices list = { .items = arena_new(arena, struct slice, text.len / 2 + 1) };

    for (struct slice item; slice_next_item(&text, ',', &item);)
        list.items[list.count++] = arena_copy(arena, item);
    if ((int64_t)list.count < row->min || (int64_t)list.count > row->max)
        return error_set(error, ST_INVALID, "must list from %" PRId64 " to %" PRId64 " items",
                         row->min, row->max);
    *(struct slices *)field = list;
    return ST_OK;
}

enum status option_hosts(const struct option_row *row, struct slice text, struct arena *arena,
                         struct error *error, void *field)
{
    struct slices *hosts = field;

    TRY(option_list(row, text, arena, error, hosts));
    for (size_t i = 0; i < hosts->count; i++) {
        struct slice given = hosts->items[i];
        if (slice_has(given, '*') || url_parse_host(given, arena, error, &hosts->items[i]) != ST_OK)
            return error_set(error, ST_INVALID, "'%.*s' is not a host name such as example.com",
                             SLICE_ARG(given));
    }
    return ST_OK;
}

enum status option_networks(const struct option_row *row, struct slice text, struct arena *arena,
                            struct error *error, void *field)
{
    return networks_parse(text, arena, error, field);
}

void option_set_defaults(const struct option_row *table, struct arena *arena, void *object)
{
    struct error error;

    for (const struct option_row *row = table; row->name; row++)
        if (row->initial)
            INSIST(row->read(row, slice_of(row->initial), arena, &error,
                             (char *)object + row->offset) == ST_OK);
}

static enum status read_secret_file(struct slice path, struct arena *arena, struct error *error,
                                    struct slice *out)
{
    char *secret = arena_take(arena, SECRET_MAX_BYTES + 1);
    FILE *file = fopen(arena_copy(arena, path).ptr, "re");
    size_t bytes = file ? fread(secret, 1, SECRET_MAX_BYTES + 1, file) : 0;
    int failure = !file || ferror(file) ? errno : 0;

    if (file)
        fclose(file);
    if (failure != 0)
        return error_set(error, ST_INVALID, "%.*s: %s", SLICE_ARG(path), strerror(failure));
    if (bytes > SECRET_MAX_BYTES)
        return error_set(error, ST_INVALID, "a secret may have up to %d bytes", SECRET_MAX_BYTES);
    while (bytes > 0 && (secret[bytes - 1] == '\n' || secret[bytes - 1] == '\r'))
        bytes--;
    *out = (struct slice){ secret, bytes };
    return ST_OK;
}

enum status option_set(const struct option_row *table, struct slice name, struct slice text,
                       struct arena *arena, struct error *error, void *object)
{
    for (const struct option_row *row = table; row->name; row++) {
        struct slice own = slice_of(row->name), suffix = slice_skip(name, own.len);
        if (!slice_equal_nocase(slice_head(name, own.len), own))
            continue;
        if (row->read == option_secret && slice_equal_nocase(suffix, SLICE("_file")))
            TRY(read_secret_file(text, arena, error, &text));
        else if (suffix.len > 0)
            continue;
        return row->read(row, text, arena, error, (char *)object + row->offset);
    }
    return error_set(error, ST_NOT_FOUND, "unknown setting");
}
