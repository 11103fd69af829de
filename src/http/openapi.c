/* The API's description of itself. */
#include "base/embed.h"
#include "http/routes.h"

EMBED(document, "http/openapi.json")

/* The file lacks only its server, which goes in after the opening brace. */
enum status handle_openapi(struct exchange *x)
{
    const struct slice prefix = x->request.domain->prefix;
    json_object *servers = json_root_array(x->task.arena);

    json_add_text(json_add_object(servers, NULL), "url", slice_head(prefix, prefix.len - 1));
    return reply_bytes(x, 200, "application/json",
                       text_format(x->task.arena, "{\n  \"servers\": %.*s,%.*s",
                                   SLICE_ARG(json_write(servers)),
                                   SLICE_ARG(slice_skip(document(), 1))));
}
