/* page.h: the few small pages that visitors see. */
#pragma once

#include "http/exchange.h"

/* heading is text; content is HTML, in which the caller has escaped users' text. */
enum status page_reply(struct exchange *x, int status, const char *heading, struct slice content);
