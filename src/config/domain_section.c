/* domain_section.c: [domain NAME], and the list of the domains that are served. */
#include "config/sections.h"
#include "url/url.h"

static void *open_section(struct settings *settings, struct slice name)
{
    struct domain *section = arena_new(&settings->arena, struct domain, 1);

    *section = (struct domain){ .host = name, .next = settings->served.sections };
    settings->served.sections = section;
    return section;
}

static enum status close_section(void *section, struct error *error)
{
    struct arena scratch = { 0 };
    struct slice host;
    enum status status = option_host(((struct domain *)section)->host, &scratch, error, &host);

    arena_free(&scratch);
    return status;
}

static const struct option_row options[] = {
    { .name = "root_url", .read = option_url, .offset = offsetof(struct domain, root_url) },
    { .name = "not_found_url",
      .read = option_url,
      .offset = offsetof(struct domain, not_found_url) },
    { .name = "expired_url", .read = option_url, .offset = offsetof(struct domain, expired_url) },
    { 0 },
};

const struct section_kind domain_section = { "domain", options, open_section, close_section };

/* Finds the domain of host, or adds it. */
static struct domain *serve(struct settings *settings, const struct url *base, struct slice host)
{
    struct domain **link = &settings->served.first;

    host = url_host_undotted(host);
    for (; *link; link = &(*link)->next)
        if (slice_equal((*link)->host, host))
            return *link;

    struct domain *domain = arena_new(&settings->arena, struct domain, 1);
    *domain = (struct domain){
        .name = settings->served.first ? host : SLICE(""),
        .host = host,
        .prefix = text_format(&settings->arena, "%.*s://%.*s%s%.*s%.*s/", SLICE_ARG(base->scheme),
                              SLICE_ARG(host), base->port.len > 0 ? ":" : "", SLICE_ARG(base->port),
                              SLICE_ARG(base->path)),
        .root_url = settings->root_url,
        .not_found_url = settings->not_found_url,
        .expired_url = settings->expired_url,
    };
    return *link = domain;
}

static void override(struct slice *general, struct slice particular)
{
    if (particular.ptr)
        *general = particular;
}

enum status domains_finish(struct settings *settings, struct error *error)
{
    struct domains *served = &settings->served;
    struct url base;

    TRY(error_blame(error, "base_url",
                    url_parse(settings->base_url, &settings->arena, error, &base)));
    TRY(error_blame(error, "base_url",
                    option_host(base.host, &settings->arena, error, &base.host)));
    while (slice_ends(base.path, SLICE("/")))
        base.path.len--;
    served->base_path = url_clean_path(base.path, &settings->arena);
    served->base_path.len -= slice_ends(served->base_path, SLICE("/"));
    served->port = base.port;

    serve(settings, &base, base.host);
    for (size_t i = 0; i < settings->domains.count; i++)
        serve(settings, &base, settings->domains.items[i]);
    for (const struct domain *section = served->sections; section; section = section->next) {
        struct slice host;
        TRY(option_host(section->host, &settings->arena, error, &host));
        struct domain *domain = serve(settings, &base, host);
        override(&domain->root_url, section->root_url);
        override(&domain->not_found_url, section->not_found_url);
        override(&domain->expired_url, section->expired_url);
    }

    for (const struct domain *domain = served->first; domain; domain = domain->next)
        if (domain->host.len > DOMAIN_MAX_BYTES)
            return error_set(error, ST_INVALID, "a domain's name may have up to %d bytes: %.*s",
                             DOMAIN_MAX_BYTES, SLICE_ARG(domain->host));
    return ST_OK;
}
