#include "links/target.h"

#include "base/text.h"
#include "links/candidates.h"
#include "links/code.h"

static const char *const dangerous_schemes[] = {
    "javascript", "vbscript",   "livescript", "data",        "blob",
    "file",       "filesystem", "jar",        "view-source", "about",
};

bool target_scheme_is_dangerous(struct slice scheme)
{
    for (size_t i = 0; i < COUNT_OF(dangerous_schemes); i++)
        if (slice_equal_nocase(scheme, slice_of(dangerous_schemes[i])))
            return true;
    return false;
}

/* The usual ports of http and https count as one, since a site sends the first to the second. */
static struct slice unusual_port(struct slice port)
{
    return slice_is(port, "80") || slice_is(port, "443") ? SLICE("") : port;
}

static size_t dots_in(struct slice segment)
{
    char bytes[sizeof "%2e%2e"];

    if (segment.len >= sizeof bytes)
        return 0;

    const struct slice decoded = { bytes, text_decode_into(bytes, segment, '+') };
    return slice_is(decoded, ".") ? 1 : slice_is(decoded, "..") ? 2 : 0;
}

/* The path that a browser asks for. It resolves dot segments before the server has decoded or
 * merged any slash, and the order matters: /go//../x is /go/x. */
static struct slice requested_path(struct slice path, struct arena *arena)
{
    struct text requested = text_in(arena);

    while (path.len > 0) {
        struct slice segment = slice_until(slice_skip(path, 1), "/\\");
        size_t dots = dots_in(segment);
        path = slice_skip(path, segment.len + 1);
        while (dots == 2 && requested.len > 0 && requested.ptr[--requested.len] != '/')
            continue;
        if (dots == 0 || path.len == 0)
            text_char(&requested, '/');
        if (dots == 0)
            text_add(&requested, segment);
    }
    return text_slice(&requested);
}

static bool could_name_link(struct slice path)
{
    struct candidates candidates = candidates_of(path);

    return !code_is_reserved(path) && candidates_next(&candidates);
}

bool target_is_own(const struct settings *settings, const struct url *url, struct arena *arena)
{
    const struct domains *served = &settings->served;

    if (!url_is_http(url->text) || !domains_find(served, url->host) ||
        !slice_equal(unusual_port(url->port), unusual_port(served->port)))
        return false;

    struct slice path = url_clean_path(requested_path(url->path, arena), arena);
    struct slice below = slice_skip(path, served->base_path.len);
    return slice_starts(path, served->base_path) && slice_starts(below, SLICE("/")) &&
           could_name_link(slice_skip(below, 1));
}

enum status target_check_loop(const struct settings *settings, const struct url *url,
                              struct arena *arena, struct error *error)
{
    if (target_is_own(settings, url, arena))
        return error_set(error, ST_INVALID,
                         "is one of this service's own short links, and could loop");
    return ST_OK;
}

static enum status check_scheme(struct slices allowed, struct slice scheme, struct arena *arena,
                                struct error *error)
{
    struct text names = text_in(arena);

    if (target_scheme_is_dangerous(scheme))
        return error_set(error, ST_INVALID, "the scheme '%.*s' is never allowed",
                         SLICE_ARG(scheme));
    for (size_t i = 0; i < allowed.count; i++)
        if (slice_equal_nocase(scheme, allowed.items[i]))
            return ST_OK;
    for (size_t i = 0; i < allowed.count; i++)
        text_printf(&names, "%s%.*s", i > 0 ? ", " : "", SLICE_ARG(allowed.items[i]));
    return error_set(error, ST_INVALID, "the scheme '%.*s' is not among allowed_schemes (%s)",
                     SLICE_BRIEF(scheme), text_slice(&names).ptr);
}

enum status target_parse(const struct settings *settings, struct slice raw, struct arena *arena,
                         struct error *error, struct slice *out)
{
    struct url url;

    TRY(url_parse(raw, arena, error, &url));
    TRY(check_scheme(settings->allowed_schemes, url.scheme, arena, error));
    if (settings_block_target(settings, url.text))
        return error_set(error, ST_INVALID, "the host is blocked: '%.*s'", SLICE_ARG(url.host));
    TRY(target_check_loop(settings, &url, arena, error));
    *out = url.text;
    return ST_OK;
}
