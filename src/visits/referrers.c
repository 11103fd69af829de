#include "visits/referrers.h"

static uint32_t hash_referrer(const struct hash *secret, const struct referrer *referrer)
{
    struct slice host =
        slice_head((struct slice){ referrer->host, REFERRER_MAX_BYTES }, referrer->len);

    return (uint32_t)hash_64(secret, host) | 1;
}

static struct referrer_name *ways_of(struct referrers *referrers, uint32_t hash)
{
    return &referrers->names[(hash >> 1) % REFERRER_NAMES];
}

uint32_t referrers_remember(struct referrers *referrers, const struct hash *secret,
                            const struct referrer *referrer)
{
    const uint32_t hash = hash_referrer(secret, referrer);
    const uint32_t now = referrers->clock;
    struct referrer_name *ways = ways_of(referrers, hash);
    struct referrer_name *oldest = ways;

    for (struct referrer_name *name = ways; name < ways + REFERRER_WAYS; name++) {
        if (memcmp(&name->referrer, referrer, 1 + (size_t)referrer->len) == 0) {
            if (name->used_at != now)
                name->used_at = now;
            return hash;
        }
        if (now - name->used_at > now - oldest->used_at)
            oldest = name;
    }
    oldest->used_at = ++referrers->clock;
    oldest->referrer = *referrer;
    return hash;
}

struct referrer referrers_recall(struct referrers *referrers, const struct hash *secret,
                                 uint32_t hash)
{
    const struct referrer_name *ways = ways_of(referrers, hash);

    for (const struct referrer_name *name = ways; name < ways + REFERRER_WAYS; name++) {
        struct referrer copy = name->referrer;
        if (hash_referrer(secret, &copy) == hash)
            return copy;
    }
    struct referrer other = { .len = (uint8_t)ROLLUP_OTHER.len };
    memcpy(other.host, ROLLUP_OTHER.ptr, other.len);
    return other;
}
