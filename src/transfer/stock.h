/* stock.h: the stored links that a batch touches, with their origins. */
#pragma once

#include "store/origins.h"

/* All zeros holds nothing. */
struct stock {
    struct links links;
    struct origins origins;
};

/* keys may repeat. */
MUST_CHECK enum status stock_load(struct task *task, const struct link_key *keys, size_t key_count,
                                  const int64_t *request_keys, size_t request_count,
                                  struct stock *out);

/* Each gives NULL if there is none. */
const struct link *stock_by_key(const struct stock *stock, struct link_key key);
const struct link *stock_by_request(const struct stock *stock, int64_t request_key);
struct origin *stock_origin(const struct stock *stock, const struct link *link);
