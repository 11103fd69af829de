#include "base/hash.h"

#include <sodium.h>

uint64_t hash_64(const struct hash *key, struct slice data)
{
    uint64_t hash;

    crypto_shorthash_siphash24((unsigned char *)&hash, (const unsigned char *)data.ptr, data.len,
                               (const unsigned char *)key);
    return hash;
}

struct hash hash_128(const struct hash *key, struct slice data)
{
    struct hash hash;

    crypto_shorthash_siphashx24((unsigned char *)&hash, (const unsigned char *)data.ptr, data.len,
                                (const unsigned char *)key);
    return hash;
}

struct hash hash_digest(struct slice data)
{
    struct hash hash;

    crypto_generichash((unsigned char *)&hash, sizeof hash, (const unsigned char *)data.ptr,
                       data.len, NULL, 0);
    return hash;
}
