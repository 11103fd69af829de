/* url.c: splits a URL into its parts and writes it out again. Scheme and authority are normalised,
 * so that every client, and url_host_of, finds the same host; the rest keeps its bytes. */
#include "url/url.h"

#include <ctype.h>
#include <unistr.h>

#include "base/address.h"

/* The standard's special schemes, which always have a host. file is left out: it is never served
 * and never a target. */
static const struct special {
    const char *scheme;
    int64_t port;
} specials[] = { { "https", 443 }, { "http", 80 }, { "ftp", 21 }, { "wss", 443 }, { "ws", 80 } };

struct authority {
    struct slice userinfo, host, port;
};

static const struct special *special_of(struct slice scheme)
{
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        if (slice_is(scheme, specials[i].scheme))
            return &specials[i];
    return NULL;
}

static struct slice without_padding(struct slice s)
{
    while (s.len > 0 && (unsigned char)s.ptr[0] <= ' ')
        s = slice_skip(s, 1);
    while (s.len > 0 && (unsigned char)s.ptr[s.len - 1] <= ' ')
        s.len--;
    return s;
}

static enum status check_characters(struct slice raw, struct error *error)
{
    if (raw.len == 0)
        return error_set(error, ST_INVALID, "must not be empty");
    if (slice_is_printable(raw))
        return ST_OK;
    if (u8_check((const uint8_t *)raw.ptr, raw.len))
        return error_set(error, ST_INVALID, "is not valid UTF-8");
    return error_set(error, ST_INVALID, "holds a control character, such as a tab or a line break");
}

bool url_is_scheme(struct slice name)
{
    return name.len > 0 && isalpha((unsigned char)name.ptr[0]) && slice_is_alnum(name, "+-.");
}

/* To the standard, example.com:8080/a has the scheme example.com. Nobody means that. */
static bool is_host_and_port(struct slice name, struct slice rest)
{
    return (slice_has(name, '.') || slice_is(name, "localhost")) &&
           slice_is_digits(slice_until(rest, "/?#"));
}

static enum status take_scheme(struct slice *rest, struct arena *arena, struct error *error,
                               struct slice *out)
{
    bool has_colon = slice_has(*rest, ':');
    struct slice name = text_lower(arena, slice_cut(rest, ':'));

    if (!has_colon || !url_is_scheme(name) || is_host_and_port(name, *rest))
        return error_set(error, ST_INVALID,
                         "the scheme is missing: start with https:// or http://");
    *out = name;
    return ST_OK;
}

static enum status read_port(struct slice raw, const struct special *special, struct arena *arena,
                             struct error *error, struct slice *out)
{
    int64_t port;

    if (raw.len == 0)
        return ST_OK;
    if (!slice_is_digits(raw) || !slice_to_int(raw, &port) || port > UINT16_MAX)
        return error_set(error, ST_INVALID, "the port must be a number up to 65535, not '%.*s'",
                         SLICE_BRIEF(raw));
    if (!special || port != special->port)
        *out = text_format(arena, "%d", (int)port);
    return ST_OK;
}

/* Leaves the host and the port in *authority. */
static struct slice take_userinfo(struct slice *authority)
{
    size_t length = authority->len;

    while (length > 0 && authority->ptr[length - 1] != '@')
        length--;
    struct slice userinfo = slice_head(*authority, length > 0 ? length - 1 : 0);
    *authority = slice_skip(*authority, length);
    return userinfo;
}

/* Leaves the port in *rest. */
static struct slice take_host(struct slice *rest)
{
    size_t bracketed = slice_starts(*rest, SLICE("[")) ? slice_until(*rest, "]").len : 0;
    struct slice host =
        slice_head(*rest, bracketed + slice_until(slice_skip(*rest, bracketed), ":").len);

    *rest = slice_skip(*rest, host.len + 1);
    return host;
}

static enum status read_authority(struct slice raw, const struct special *special,
                                  struct arena *arena, struct error *error, struct authority *out)
{
    bool may_be_empty = !special && raw.len == 0;

    out->userinfo = take_userinfo(&raw);
    struct slice host = take_host(&raw);
    if (may_be_empty)
        return ST_OK;
    TRY((special ? url_parse_host : url_parse_opaque_host)(host, arena, error, &out->host));
    return read_port(raw, special, arena, error, &out->port);
}

static void add_authority(struct text *text, const struct authority *authority)
{
    text_str(text, "//");
    if (authority->userinfo.len > 0) {
        url_escape(text, authority->userinfo, "@\\[]");
        text_char(text, '@');
    }
    text_add(text, authority->host);
    if (authority->port.len > 0) {
        text_char(text, ':');
        text_add(text, authority->port);
    }
}

static bool starts_with_slash(struct slice s)
{
    return s.len > 0 && (s.ptr[0] == '/' || s.ptr[0] == '\\');
}

/* Moves the authority, if there is one, from *rest to text. After a special scheme a browser takes
 * any number of slashes, and a backslash for a slash. */
static enum status move_authority(struct slice *rest, struct text *text, struct error *error,
                                  struct url *url)
{
    const struct special *special = special_of(url->scheme);
    struct authority authority = { SLICE(""), SLICE(""), SLICE("") };

    if (special) {
        while (starts_with_slash(*rest))
            *rest = slice_skip(*rest, 1);
    } else if (slice_starts(*rest, SLICE("//"))) {
        *rest = slice_skip(*rest, 2);
    } else {
        return ST_OK;
    }
    struct slice raw = slice_until(*rest, special ? "/?#\\" : "/?#");
    TRY(read_authority(raw, special, text->arena, error, &authority));
    add_authority(text, &authority);
    url->host = authority.host;
    url->port = authority.port;
    *rest = slice_skip(*rest, raw.len);
    if (slice_starts(*rest, SLICE("\\"))) /* Other clients would take it for part of the host. */
        *rest = text_format(text->arena, "/%.*s", SLICE_ARG(slice_skip(*rest, 1)));
    return ST_OK;
}

enum status url_parse(struct slice raw, struct arena *arena, struct error *error, struct url *out)
{
    struct slice rest = without_padding(raw);
    struct text text = text_in(arena);
    struct url url = { .host = SLICE(""), .port = SLICE("") };

    if (rest.len > URL_MAX_BYTES)
        return error_set(error, ST_INVALID, "is too long: it has %zu bytes, and the limit is %d",
                         rest.len, URL_MAX_BYTES);
    TRY(check_characters(rest, error));
    TRY(take_scheme(&rest, arena, error, &url.scheme));
    text_add(&text, url.scheme);
    text_char(&text, ':');
    TRY(move_authority(&rest, &text, error, &url));

    size_t path_at = text.len;
    url_escape(&text, rest, "");
    if (text.len > URL_MAX_BYTES)
        return error_set(error, ST_INVALID,
                         "is too long: it has %zu bytes once encoded, and the limit is %d",
                         text.len, URL_MAX_BYTES);
    url.text = text_slice(&text);
    url.path = slice_until(slice_skip(url.text, path_at), "?#");
    *out = url;
    return ST_OK;
}

/* The start of base that a reference leaves standing. */
static struct slice kept_part(const struct url *base, struct slice reference)
{
    const struct slice scheme = slice_until(reference, ":");
    const size_t origin_bytes = url_origin_bytes(base->text);
    struct slice directory = base->path;

    if (scheme.len < reference.len && url_is_scheme(scheme))
        return SLICE("");
    if (starts_with_slash(reference))
        return slice_head(base->text, starts_with_slash(slice_skip(reference, 1))
                                          ? base->scheme.len + 1
                                          : origin_bytes);
    if (reference.len == 0 || reference.ptr[0] == '#')
        return slice_until(base->text, "#");
    if (reference.ptr[0] == '?')
        return slice_until(base->text, "?#");
    while (directory.len > 0 && !slice_ends(directory, SLICE("/")))
        directory.len--;
    return slice_head(base->text, origin_bytes + directory.len);
}

struct slice url_resolve(const struct url *base, struct slice reference, struct arena *arena)
{
    const struct slice kept = kept_part(base, reference);
    const bool needs_slash =
        kept.len == url_origin_bytes(base->text) && !starts_with_slash(reference);

    return text_format(arena, "%.*s%s%.*s", SLICE_ARG(kept), needs_slash ? "/" : "",
                       SLICE_ARG(reference));
}

struct slice url_host_of(struct slice text)
{
    slice_cut(&text, ':');
    if (!slice_starts(text, SLICE("//")))
        return SLICE("");

    struct slice authority = slice_until(slice_skip(text, 2), "/?#");
    take_userinfo(&authority);
    return take_host(&authority);
}

/* 10.0.0.0/8 is not an address with a path. */
static bool is_network(struct slice text)
{
    struct address address;

    return address_parse(slice_cut(&text, '/'), &address) && slice_is_digits(text);
}

/* The host as it is spelled in a URL, which may lack its scheme; empty if there is none. */
static struct slice find_pasted_host(struct slice raw)
{
    const struct slice scheme = slice_until(raw, ":"), rest = slice_skip(raw, scheme.len);
    const bool has_scheme = url_is_scheme(scheme) && slice_starts(rest, SLICE("://"));
    struct slice authority = slice_until(has_scheme ? slice_skip(rest, 3) : raw, "/?#\\");

    if (has_scheme)
        take_userinfo(&authority);

    struct slice port = authority;
    const struct slice host = take_host(&port);
    return (host.len == authority.len || slice_is_digits(port)) && !is_network(raw) ? host
                                                                                    : SLICE("");
}

enum status url_parse_pasted_host(struct slice raw, struct arena *arena, struct error *error,
                                  struct slice *out)
{
    struct slice host = find_pasted_host(raw);

    host = slice_skip(host, slice_starts(host, SLICE("*.")) ? 2 : slice_starts(host, SLICE(".")));
    if (url_parse_host(host, arena, error, &host) != ST_OK || !url_host_is_plain(host))
        return error_set(error, ST_INVALID, "'%.*s' is not a host name such as example.com",
                         SLICE_BRIEF(raw));
    *out = url_host_undotted(host);
    return ST_OK;
}

size_t url_origin_bytes(struct slice text)
{
    const size_t scheme = slice_until(text, ":").len + 1;

    if (!slice_starts(slice_skip(text, scheme), SLICE("//")))
        return scheme;
    return scheme + 2 + slice_until(slice_skip(text, scheme + 2), "/?#").len;
}

bool url_is_http(struct slice text)
{
    const struct slice scheme = slice_until(text, ":");

    return slice_equal_nocase(scheme, SLICE("http")) || slice_equal_nocase(scheme, SLICE("https"));
}

enum status url_parse_http(struct slice raw, struct arena *arena, struct error *error,
                           struct url *out)
{
    TRY(url_parse(raw, arena, error, out));
    if (!url_is_http(out->text))
        return error_set(error, ST_INVALID, "must start with http:// or https://");
    return ST_OK;
}
