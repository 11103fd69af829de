/* page.h: the few small pages that visitors see. */
#pragma once

#include "http/exchange.h"

/* heading is text; content is HTML, in which the caller has escaped users' text. */
enum status page_reply(struct exchange *x, int status, const char *heading, struct slice content);

/* The same, with one paragraph of plain text. */
enum status page_reply_text(struct exchange *x, int status, const char *heading, const char *text);
