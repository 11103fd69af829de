#include "http/page.h"

static const char top[] =
    "<!doctype html><html lang=en><meta charset=utf-8>"
    "<meta name=viewport content='width=device-width,initial-scale=1'>"
    "<meta name=robots content=noindex><style>"
    ":root{color-scheme:light dark;font:1.05rem/1.5 system-ui,sans-serif}"
    "main{max-width:32rem;margin:18vh auto;padding:0 1.25rem;overflow-wrap:anywhere}"
    "h1{font-size:1.5rem}form{display:flex;gap:.5rem;flex-wrap:wrap}label{width:100%}"
    "input,button{font:inherit;padding:.5rem .9rem;border-radius:.5rem;border:1px solid #888}"
    "input{flex:1;min-width:0}button{background:#0b6e75;color:#fff;border-color:#0b6e75}"
    "[role=alert]{color:#d23c3c}</style><title>";

enum status page_reply(struct exchange *x, int status, const char *heading, struct slice content)
{
    struct text html = text_in(x->task.arena);

    text_str(&html, top);
    text_markup(&html, slice_of(heading));
    text_str(&html, "</title><main><h1>");
    text_markup(&html, slice_of(heading));
    text_str(&html, "</h1>");
    text_add(&html, content);
    text_str(&html, "</main></html>\n");

    /* No form-action: browsers apply it to the redirect that answers a password. */
    reply_header(x, "Content-Security-Policy",
                 SLICE("default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"));
    return reply_bytes(x, status, "text/html; charset=utf-8", text_slice(&html));
}

enum status page_reply_text(struct exchange *x, int status, const char *heading, const char *text)
{
    struct text content = text_in(x->task.arena);

    text_str(&content, "<p>");
    text_markup(&content, slice_of(text));
    text_str(&content, "</p>");
    return page_reply(x, status, heading, text_slice(&content));
}
