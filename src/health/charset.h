/* charset.h: turns a web page's bytes into UTF-8, by the names that browsers know. */
#pragma once

#include "base/arena.h"

/* The name after "charset=" in a Content-Type, or empty. */
struct slice charset_in_content_type(struct slice content_type, struct arena *arena);

/* The name that a byte order mark at the start stands for, or empty. */
struct slice charset_of_mark(struct slice bytes);

/* Whether it is UTF-8 and not only ASCII, which text in another encoding hardly ever is. Its last
 * character may be cut off. */
bool charset_looks_like_utf8(struct slice bytes);

/* Each byte that cannot be read becomes U+FFFD. False if no encoding has that name. */
bool charset_decode(struct slice name, struct slice bytes, struct arena *arena, struct slice *out);
