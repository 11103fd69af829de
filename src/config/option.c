#include "config/option.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/clock.h"
#include "base/text.h"
#include "url/url.h"

enum { SECRET_MAX_BYTES = 4096 };

struct unit {
    const char *suffix;
    int64_t factor;
};

/* In the largest of units, which run from large to small, that leaves a whole number. */
static struct slice spell_quantity(int64_t value, const struct unit *unit, struct arena *arena)
{
    for (; value != 0 && unit->suffix; unit++)
        if (value % unit->factor == 0)
            return text_format(arena, "%" PRId64 "%s", value / unit->factor, unit->suffix);
    return text_format(arena, "%" PRId64, value);
}

/* A number and one of units. Zero needs none. */
static enum status read_quantity(const struct option_row *row, struct slice text,
                                 const struct unit *units, const char *what, struct arena *arena,
                                 struct error *error, int64_t *out)
{
    const struct unit *unit = units;
    size_t digits = 0;
    int64_t value;

    while (digits < text.len && isdigit((unsigned char)text.ptr[digits]))
        digits++;
    while (unit->suffix &&
           !slice_equal_nocase(slice_trim(slice_skip(text, digits)), slice_of(unit->suffix)))
        unit++;
    if (!slice_to_int(slice_head(text, digits), &value) ||
        (!unit->suffix && !slice_is(text, "0")) ||
        __builtin_mul_overflow(value, unit->factor, &value) || value < row->min || value > row->max)
        return error_set(error, ST_INVALID, "'%.*s' is not %s from %s to %s", SLICE_BRIEF(text),
                         what, spell_quantity(row->min, units, arena).ptr,
                         spell_quantity(row->max, units, arena).ptr);
    *out = value;
    return ST_OK;
}

enum status option_number(const struct option_row *row, struct slice text, struct arena *arena,
                          struct error *error, void *field)
{
    static const struct unit units[] = { { "", 1 }, { 0 } };

    return read_quantity(row, text, units, "a whole number", arena, error, field);
}

enum status option_duration(const struct option_row *row, struct slice text, struct arena *arena,
                            struct error *error, void *field)
{
    static const struct unit units[] = {
        { "d", DAY_MS },   { "h", HOUR_MS }, { "m", 60 * MS_PER_S },
        { "s", MS_PER_S }, { "ms", 1 },      { 0 },
    };

    return read_quantity(row, text, units, "a duration, with its unit,", arena, error, field);
}

enum status option_size(const struct option_row *row, struct slice text, struct arena *arena,
                        struct error *error, void *field)
{
    static const struct unit units[] = {
        { "G", 1 << 30 },   { "GB", 1 << 30 },
        { "GiB", 1 << 30 }, { "M", 1 << 20 },
        { "MB", 1 << 20 },  { "MiB", 1 << 20 },
        { "K", 1 << 10 },   { "KB", 1 << 10 },
        { "KiB", 1 << 10 }, { 0 },
    };

    return read_quantity(row, text, units, "a size, with its unit,", arena, error, field);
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
    return error_set(error, ST_INVALID, "'%.*s' is neither true nor false", SLICE_BRIEF(text));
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

    if (text.len > 0 || row->min > 0)
        TRY(url_parse_http(text, arena, error, &url));
    *(struct slice *)field = arena_copy(arena, url.text);
    return ST_OK;
}

enum status option_resource(const struct option_row *row, struct slice text, struct arena *arena,
                            struct error *error, void *field)
{
    struct text path = text_in(arena);

    if (!slice_starts(text, SLICE("/")) || slice_starts(text, SLICE("//")))
        return option_url(row, text, arena, error, field) == ST_OK
                   ? ST_OK
                   : error_set(error, ST_INVALID,
                               "must be a URL, or a path such as /brand/logo.svg that the web "
                               "server answers: %s",
                               error->detail);
    url_escape(&path, text, "\\");
    *(struct slice *)field = text_slice(&path);
    return ST_OK;
}

enum status option_list(const struct option_row *row, struct slice text, struct arena *arena,
                        struct error *error, void *field)
{
    struct slices list = { .items = arena_new(arena, struct slice, slice_count(text, ',') + 1) };

    for (struct slice item; slice_next_item(&text, ',', &item);)
        list.items[list.count++] = arena_copy(arena, slice_trim_typed(item));
    if ((int64_t)list.count < row->min || (int64_t)list.count > row->max)
        return error_set(error, ST_INVALID, "must list from %" PRId64 " to %" PRId64 " items",
                         row->min, row->max);
    *(struct slices *)field = list;
    return ST_OK;
}

enum status option_host(struct slice text, struct arena *arena, struct error *error,
                        struct slice *out)
{
    struct arena scratch = { 0 }; /* A long list would keep its workings for good. */
    struct slice host;
    bool valid = url_parse_host(text, &scratch, error, &host) == ST_OK && url_host_is_plain(host);

    if (valid)
        *out = arena_copy(arena, host);
    arena_free(&scratch);
    if (!valid)
        return error_set(error, ST_INVALID, "'%.*s' is not a host name such as example.com",
                         SLICE_BRIEF(text));
    return ST_OK;
}

enum status option_hosts(const struct option_row *row, struct slice text, struct arena *arena,
                         struct error *error, void *field)
{
    struct slices *hosts = field;

    TRY(option_list(row, text, arena, error, hosts));
    for (size_t i = 0; i < hosts->count; i++)
        TRY(option_host(hosts->items[i], arena, error, &hosts->items[i]));
    url_hosts_sort(*hosts);
    return ST_OK;
}

enum status option_networks(const struct option_row *row, struct slice text, struct arena *arena,
                            struct error *error, void *field)
{
    return networks_parse(text, arena, error, field);
}

enum status option_header(const struct option_row *row, struct slice text, struct arena *arena,
                          struct error *error, void *field)
{
    struct text name = text_in(arena);

    if (text.len > 0)
        text_str(&name, "HTTP_");
    for (size_t i = 0; i < text.len; i++) {
        const unsigned char c = (unsigned char)text.ptr[i];
        if (!isalnum(c) && c != '-')
            return error_set(error, ST_INVALID, "a header's name holds letters, digits and -");
        text_char(&name, (char)(c == '-' ? '_' : toupper(c)));
    }
    *(option_header_t *)field = text_slice(&name);
    return ST_OK;
}

enum status option_variable(const struct option_row *row, struct slice text, struct arena *arena,
                            struct error *error, void *field)
{
    if (!slice_is(text, "REMOTE_USER"))
        return option_header(row, text, arena, error, field);
    *(option_variable_t *)field = arena_copy(arena, text);
    return ST_OK;
}

void option_set_defaults(const struct option_row *table, struct arena *arena, void *object)
{
    struct error error;

    for (const struct option_row *row = table; row->name; row++)
        if (row->initial)
            INSIST(row->read(row, slice_of(row->initial), arena, &error,
                             (char *)object + row->offset) == ST_OK);
}

enum status option_read_secret_file(struct slice path, struct arena *arena, struct error *error,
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

static bool names_secret_file(const struct option_row *row, struct slice name)
{
    const struct slice own = slice_of(row->name);

    return row->read == option_secret && slice_equal_nocase(slice_head(name, own.len), own) &&
           slice_equal_nocase(slice_skip(name, own.len), SLICE("_file"));
}

const struct option_row *option_find(const struct option_row *table, struct slice name)
{
    for (const struct option_row *row = table; row->name; row++)
        if (slice_equal_nocase(name, slice_of(row->name)) || names_secret_file(row, name))
            return row;
    return NULL;
}

enum status option_set(const struct option_row *table, struct slice name, struct slice text,
                       struct arena *arena, struct error *error, void *object)
{
    const struct option_row *row = option_find(table, name);

    if (!row)
        return error_set(error, ST_NOT_FOUND, "unknown setting");
    if (names_secret_file(row, name))
        TRY(option_read_secret_file(text, arena, error, &text));
    return row->read(row, text, arena, error, (char *)object + row->offset);
}
