/* filter.h: a Bloom filter in shared memory. Bits are only ever set, so it needs no lock and has
 * no false negatives. At the expected number of keys, about 1 in 200 others passes. */
#pragma once

#include "base/task.h"

size_t filter_bytes(int64_t expected_keys);

/* memory is zeroed, or was attached before with the same size. */
struct filter *filter_attach(void *memory, size_t bytes);

/* key must be a keyed hash. */
void filter_add(struct filter *filter, struct hash key);
bool filter_may_hold(const struct filter *filter, struct hash key);

/* A hint that filter_may_hold will follow. */
void filter_prefetch(const struct filter *filter, struct hash key);
