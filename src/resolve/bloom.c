#include "resolve/bloom.h"

#include <stdalign.h>

enum { BITS_PER_KEY = 12, PROBES = 7, BLOCK_BITS = 512 };

/* All of a key's bits lie in one cache line. */
struct block {
    _Atomic uint64_t words[BLOCK_BITS / 64];
};

struct bloom {
    size_t block_count;
    alignas(64) struct block blocks[];
};

size_t bloom_bytes(int64_t expected_keys)
{
    return sizeof(struct bloom) +
           ((size_t)expected_keys * BITS_PER_KEY / BLOCK_BITS + 1) * sizeof(struct block);
}

struct bloom *bloom_attach(void *memory, size_t bytes)
{
    struct bloom *bloom = memory;

    bloom->block_count = (bytes - sizeof *bloom) / sizeof(struct block);
    return bloom;
}

void bloom_add(struct bloom *bloom, struct hash key)
{
    struct block *block = &bloom->blocks[hash_slot(key.low, bloom->block_count)];

    for (int probe = 0; probe < PROBES; probe++, key.high /= BLOCK_BITS)
        block->words[key.high % BLOCK_BITS / 64] |= UINT64_C(1) << key.high % 64;
}

bool bloom_may_hold(const struct bloom *bloom, struct hash key)
{
    const struct block *block = &bloom->blocks[hash_slot(key.low, bloom->block_count)];

    for (int probe = 0; probe < PROBES; probe++, key.high /= BLOCK_BITS)
        if (!(block->words[key.high % BLOCK_BITS / 64] >> key.high % 64 & 1))
            return false;
    return true;
}

void bloom_prefetch(const struct bloom *bloom, struct hash key)
{
    __builtin_prefetch(&bloom->blocks[hash_slot(key.low, bloom->block_count)]);
}
