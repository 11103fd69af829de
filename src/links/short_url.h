/* short_url.h: between a link's key and the address by which people know it. */
#pragma once

#include "store/links.h"

struct slice short_url_of(const struct task *task, struct link_key key);

/* The link that a short URL names, with any scheme or none. False if it is not one. */
bool short_url_key(const struct task *task, struct slice url, struct link_key *out);

/* The name that links store for a host that a caller gave; empty means the default domain. */
MUST_CHECK enum status short_url_domain(struct task *task, struct slice host, struct slice *out);
