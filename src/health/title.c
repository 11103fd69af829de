#include "health/title.h"

#include <libxml/HTMLparser.h>
#include <unictype.h>
#include <unistr.h>

#include "base/text.h"
#include "outbound/library.h"
#include "store/link_fields.h"

enum { UTF8_MAX_BYTES = 4 };

#define FUNCTIONS(X) \
    X(xml, InitParser) X(xml, SetGenericErrorFunc) X(html, ReadMemory) X(xml, FreeDoc)

static bool start_libxml(void);
LIBRARY(libxml, "libxml2.so.2", FUNCTIONS, start_libxml);

static bool start_libxml(void)
{
    libxml.InitParser();
    return true;
}

static void ignore_error(void *context, const char *format, ...)
{
}

static bool is_html(struct slice content_type)
{
    const struct slice type = slice_trim(slice_until(content_type, ";"));

    return slice_equal_nocase(type, SLICE("text/html")) ||
           slice_equal_nocase(type, SLICE("application/xhtml+xml"));
}

/* Text in another encoding is hardly ever valid UTF-8 too. */
static bool is_utf8_beyond_ascii(struct slice page)
{
    const uint8_t *start = (const uint8_t *)page.ptr, *fault = u8_check(start, page.len);
    const size_t valid = fault ? (size_t)(fault - start) : page.len;

    return page.len - valid < UTF8_MAX_BYTES && !slice_is_ascii(slice_head(page, valid));
}

/* NULL leaves it to the page's own meta element. */
static const char *charset_of(struct slice content_type, struct slice page, struct arena *arena)
{
    const struct slice type = text_lower(arena, content_type), mark = SLICE("charset=");
    struct slice name = slice_skip(type, slice_find(type, mark) + mark.len);

    name = slice_until(slice_skip(name, slice_starts(name, SLICE("\""))), "\"; ");
    if (slice_is(name, "iso-8859-1"))
        return "windows-1252"; /* As in browsers. */
    if (name.len > 0 && slice_is_alnum(name, "-_"))
        return arena_copy(arena, name).ptr;
    return is_utf8_beyond_ascii(page) ? "utf-8" : NULL;
}

static bool is_element(const xmlNode *node, const char *name)
{
    return node->type == XML_ELEMENT_NODE && strcmp((const char *)node->name, name) == 0;
}

/* The node after this one in the document, or NULL. A picture's title is not the page's. */
static const xmlNode *next_node(const xmlNode *node)
{
    if (node->type == XML_ELEMENT_NODE && node->children && !is_element(node, "svg"))
        return node->children;
    while (node && !node->next)
        node = node->parent;
    return node ? node->next : NULL;
}

static struct slice raw_title(const xmlDoc *document, struct arena *arena)
{
    const xmlNode *node = document->children;
    struct text title = text_in(arena);

    while (node && !is_element(node, "title"))
        node = next_node(node);
    for (node = node ? node->children : NULL; node; node = node->next)
        if (node->type == XML_TEXT_NODE)
            text_str(&title, (const char *)node->content);
    return text_slice(&title);
}

/* Each run of spaces and control characters becomes one space. */
static struct slice tidy(struct slice raw, struct arena *arena)
{
    struct text title = text_in(arena);
    bool needs_space = false;

    while (raw.len > 0) {
        ucs4_t character;
        const struct slice bytes =
            slice_head(raw, (size_t)u8_mbtouc(&character, (const uint8_t *)raw.ptr, raw.len));

        raw = slice_skip(raw, bytes.len);
        if (uc_is_property_white_space(character) || !slice_is_printable(bytes)) {
            needs_space = true;
            continue;
        }
        if (title.len + needs_space + bytes.len > (size_t)link_fields[FIELD_TITLE].max)
            break;
        text_str(&title, needs_space && title.len > 0 ? " " : "");
        text_add(&title, bytes);
        needs_space = false;
    }
    return slice_trim_typed(text_slice(&title));
}

enum status title_of_page(struct slice content_type, struct slice page, struct arena *arena,
                          struct error *error, struct slice *out)
{
    *out = SLICE("");
    if (!is_html(content_type) || page.len == 0)
        return ST_OK;
    TRY(library_load(&libxml_library, error));
    libxml.SetGenericErrorFunc(NULL, ignore_error); /* For this thread. */
    page = slice_head(page, TITLE_PAGE_MAX_BYTES);

    xmlDoc *document = libxml.ReadMemory(
        page.ptr, (int)page.len, NULL, charset_of(content_type, page, arena),
        HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING | HTML_PARSE_NONET);
    if (document)
        *out = tidy(raw_title(document, arena), arena);
    libxml.FreeDoc(document);
    return ST_OK;
}
