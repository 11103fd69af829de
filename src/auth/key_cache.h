/* key_cache.h: what MariaDB has said about keys, kept in the hot cache until any key changes.
 *
 * While MariaDB is failing, what is cached is believed, however long that lasts. So the key of a
 * monitor works on through an outage, and so does one that was revoked on another host. */
#pragma once

#include "store/keys.h"
#include "store/links.h"

/* Asks MariaDB. *counter must not be newer than the answer. */
typedef enum status key_query_fn(struct task *task, struct slice about, struct counter *counter,
                                 struct slice *out);

/* kind starts with a slash, so that it is the domain of no link. *out is in the task's arena, and
 * may be unaligned. ST_NOT_FOUND: it is not cached, and this is the event loop, where MariaDB
 * cannot be asked. */
MUST_CHECK enum status key_cache_get(struct task *task, struct slice kind, struct slice about,
                                     key_query_fn *query, struct slice *out);
