/* title.h: the title of a web page, as libxml2 reads it. That is loaded at the first use. */
#pragma once

#include "base/arena.h"
#include "base/status.h"

/* Of a page. No more should be fetched. */
enum { TITLE_PAGE_MAX_BYTES = 128 * 1024 };

/* *out is fit to be a link's title: one line of printable UTF-8, trimmed, and cut to the field's
 * limit. It is empty if the page has none, or is not HTML. page may be cut off anywhere. */
MUST_CHECK enum status title_of_page(struct slice content_type, struct slice page,
                                     struct arena *arena, struct error *error, struct slice *out);
