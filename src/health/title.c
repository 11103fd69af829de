#include "health/title.h"

#include <libxml/HTMLparser.h>
#include <time.h>
#include <unictype.h>
#include <unistr.h>

#include "base/clock.h"
#include "base/text.h"
#include "health/charset.h"
#include "outbound/library.h"
#include "store/link_fields.h"

/* Of processor time. A usual page takes a tenth of this, but a tag with thousands of attributes
 * would take libxml2 seconds. */
#define PARSE_MAX_NS (50 * NS_PER_MS)

#define FUNCTIONS(X) X(xml, InitParser) X(xml, SetGenericErrorFunc) X(html, ReadIO) X(xml, FreeDoc)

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

static int64_t thread_time_ns(void)
{
    struct timespec used;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * NS_PER_S + used.tv_nsec;
}

struct input {
    struct slice rest;
    int64_t until_ns; /* By thread_time_ns. The page then seems to end. */
};

static int read_input(void *context, char *buffer, int room)
{
    struct input *input = context;
    const struct slice part =
        slice_head(input->rest, thread_time_ns() < input->until_ns ? (size_t)room : 0);

    memcpy(buffer, part.ptr, part.len);
    input->rest = slice_skip(input->rest, part.len);
    return (int)part.len;
}

/* May be NULL. */
static xmlDoc *parse(struct slice page, const char *encoding)
{
    return libxml.ReadIO(read_input, NULL, &(struct input){ page, thread_time_ns() + PARSE_MAX_NS },
                         NULL, encoding,
                         HTML_PARSE_RECOVER | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                             HTML_PARSE_NONET | HTML_PARSE_IGNORE_ENC);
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

/* The first element of that name from node on, or NULL. */
static const xmlNode *find_element(const xmlNode *node, const char *name)
{
    while (node && !is_element(node, name))
        node = next_node(node);
    return node;
}

static struct slice attribute_of(const xmlNode *element, const char *name)
{
    for (const xmlAttr *attribute = element->properties; attribute; attribute = attribute->next)
        if (strcmp((const char *)attribute->name, name) == 0 && attribute->children)
            return slice_of((const char *)attribute->children->content);
    return SLICE("");
}

/* A page whose meta element can be read as ASCII is not in UTF-16, whatever that says. */
static struct slice charset_in_meta(struct slice page, struct arena *arena)
{
    xmlDoc *document = parse(page, "iso-8859-1");
    struct slice name = SLICE("");

    for (const xmlNode *node = document ? document->children : NULL;
         name.len == 0 && (node = find_element(node, "meta")); node = next_node(node))
        name = slice_equal_nocase(attribute_of(node, "http-equiv"), SLICE("content-type"))
                   ? charset_in_content_type(attribute_of(node, "content"), arena)
                   : text_lower(arena, attribute_of(node, "charset"));
    name = arena_copy(arena, name);
    libxml.FreeDoc(document);
    return slice_starts(name, SLICE("utf-16")) ? SLICE("utf-8") : name;
}

static struct slice in_utf8(struct slice content_type, struct slice page, struct arena *arena)
{
    if (!charset_decode(charset_of_mark(page), page, arena, &page) &&
        !charset_decode(charset_in_content_type(content_type, arena), page, arena, &page) &&
        !charset_looks_like_utf8(page) &&
        !charset_decode(charset_in_meta(page, arena), page, arena, &page))
        charset_decode(SLICE("windows-1252"), page, arena, &page);
    return page;
}

static bool is_within(const xmlNode *node, const xmlNode *element)
{
    while (node && node != element)
        node = node->parent;
    return node != NULL;
}

/* libxml2 takes the <T> of "List<T> in Java" for an element, which holds the rest of the title. */
static struct slice raw_title(const xmlDoc *document, struct arena *arena)
{
    const xmlNode *element = find_element(document->children, "title");
    struct text title = text_in(arena);

    for (const xmlNode *node = element; is_within(node, element); node = next_node(node))
        if (node->type == XML_TEXT_NODE)
            text_str(&title, (const char *)node->content);
    return text_slice(&title);
}

/* Browsers read the references &#128; to &#159; as those bytes of Windows-1252. */
static struct slice take_character(struct slice *rest, struct arena *arena, ucs4_t *character)
{
    struct slice bytes =
        slice_head(*rest, (size_t)u8_mbtouc(character, (const uint8_t *)rest->ptr, rest->len));

    *rest = slice_skip(*rest, bytes.len);
    if (*character >= 0x80 && *character < 0xa0 &&
        charset_decode(SLICE("windows-1252"), slice_skip(bytes, 1), arena, &bytes))
        u8_mbtouc(character, (const uint8_t *)bytes.ptr, bytes.len);
    return bytes;
}

/* Each run of spaces and control characters becomes one space. */
static struct slice tidy(struct slice raw, struct arena *arena)
{
    struct text title = text_in(arena);
    bool needs_space = false;

    while (raw.len > 0) {
        ucs4_t character;
        const struct slice bytes = take_character(&raw, arena, &character);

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

    xmlDoc *document =
        parse(in_utf8(content_type, slice_head(page, TITLE_PAGE_MAX_BYTES), arena), "utf-8");
    if (document)
        *out = tidy(raw_title(document, arena), arena);
    libxml.FreeDoc(document);
    return ST_OK;
}
