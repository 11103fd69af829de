#include "links/filter.h"

#include <stdalign.h>
#include <stdatomic.h>

enum { BITS_PER_KEY = 12, PROBES = 7, BLOCK_BITS = 512 };

/* All of a key's bits lie in one cache line. */
struct block {
    _Atomic uint64_t words[BLOCK_BITS / 64];
};

struct filter {
    size_t block_count;
    alignas(64) struct block blocks[];
};

size_t filter_bytes(int64_t expected_keys)
{
    return sizeof(struct filter) +
           ((size_t)expected_keys * BITS_PER_KEY / BLOCK_BITS + 1) * sizeof(struct block);
}

struct filter *filter_attach(void *memory, size_t bytes)
{
    struct filter *filter = memory;

    filter->block_count = (bytes - sizeof *filter) / sizeof(struct block);
    return filter;
}

void filter_add(struct filter *filter, struct hash key)
{
    struct block *block = &filter->blocks[hash_slot(key.low, filter->block_count)];

    for (int probe = 0; probe < PROBES; probe++, key.high /= BLOCK_BITS)
        block->words[key.high % BLOCK_BITS / 64] |= UINT64_C(1) << key.high % 64;
}

bool filter_may_hold(const struct filter *filter, struct hash key)
{
    const struct block *block = &filter->blocks[hash_slot(key.low, filter->block_count)];

    for (int probe = 0; probe < PROBES; probe++, key.high /= BLOCK_BITS)
        if (!(block->words[key.high % BLOCK_BITS / 64] >> key.high % 64 & 1))
            return false;
    return true;
}

void filter_prefetch(const struct filter *filter, struct hash key)
{
    __builtin_prefetch(&filter->blocks[hash_slot(key.low, filter->block_count)]);
}
