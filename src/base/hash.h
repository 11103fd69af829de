/* hash.h: keyed hashes for tables that strangers fill, and digests for what leaves the host. */
#pragma once

#include "base/slice.h"

/* 128 bits: a hash, or the key of one. */
struct hash {
    uint64_t low, high;
};

/* SipHash-2-4. Without the key, nobody can aim at a slot. */
uint64_t hash_64(const struct hash *key, struct slice data);
struct hash hash_128(const struct hash *key, struct slice data);

/* BLAKE2b: the same on every host, and safe against chosen collisions. */
struct hash hash_digest(struct slice data);

/* Spreads a hash over 0 .. count - 1, by its high bits. */
static inline size_t hash_slot(uint64_t hash, size_t count)
{
    return (size_t)((hash >> 32) * count >> 32);
}

/* The bytes of an object without padding. */
#define BYTES_OF(object) ((struct slice){ (const char *)&(object), sizeof(object) })
