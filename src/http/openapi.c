#include "http/openapi.h"

#include "base/embed.h"

EMBED(document, "http/openapi.json")

/* Its server is given relative to this address, so it holds on every domain and base_url. */
enum status handle_openapi(struct exchange *x)
{
    return reply_bytes(x, 200, "application/json", document());
}
