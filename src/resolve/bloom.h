/* bloom.h: a Bloom filter in shared memory. Bits are only ever set, so it needs no lock and has
 * no false negatives. At the expected number of keys, about 1 in 200 others passes. */
#pragma once

#include "base/task.h"

size_t bloom_bytes(int64_t expected_keys);

/* memory is zeroed, or was attached before with the same size. */
struct bloom *bloom_attach(void *memory, size_t bytes);

/* key must be a keyed hash. */
void bloom_add(struct bloom *bloom, struct hash key);
bool bloom_may_hold(const struct bloom *bloom, struct hash key);

/* A hint that bloom_may_hold will follow. */
void bloom_prefetch(const struct bloom *bloom, struct hash key);
