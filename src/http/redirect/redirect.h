/* redirect.h: what a visitor gets for a link: the redirect, a password form, a preview or nothing.
 * Both are steps' tails, and take over x->state. */
#pragma once

#include "http/reply.h"
#include "resolve/record.h"

/* record must last as long as the request. */
MUST_CHECK enum status redirect_visitor(struct exchange *x, struct link_key key,
                                        const struct record *record, bool wants_preview);

/* The same reply whatever the cause, unless the domain has a page for it. */
MUST_CHECK enum status redirect_not_found(struct exchange *x, enum verdict verdict);
