/* common_paths.c: the paths that every site is asked for. */
#include "http/page.h"
#include "http/routes.h"
#include "http/site/console.h"

enum status handle_root(struct exchange *x)
{
    if (x->request.domain->root_url.len > 0)
        return reply_redirect(x, 302, x->request.domain->root_url);
    if (x->task.settings->anonymous_create)
        return console_reply_home(x);
    return page_reply_text(x, 200, "Short links", "This address serves short links.");
}

/* Alive, whatever the state of the back ends. */
enum status handle_health(struct exchange *x)
{
    return reply_bytes(x, 200, "application/json", SLICE("{\"status\":\"ok\"}\n"));
}

enum status handle_robots(struct exchange *x)
{
    struct text base = text_in(x->task.arena);

    text_percent_encode(&base, x->task.settings->served.base_path, "-._~/");
    const char *path = text_slice(&base).ptr;
    x->reply.cache_control = "max-age=86400";
    return reply_bytes(x, 200, "text/plain",
                       text_format(x->task.arena,
                                   "User-agent: *\nDisallow: %s/api/\nDisallow: %s/admin/\n", path,
                                   path));
}

enum status handle_favicon(struct exchange *x)
{
    x->reply.cache_control = "max-age=86400";
    return reply_empty(x, 204);
}
