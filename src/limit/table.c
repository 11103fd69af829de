/* A bucket is two words, which change together by compare-and-swap: a tag that says whose it is,
 * and the time when it will be empty. So a charge can never land in a bucket that has meanwhile
 * been given to another key. Its full key is kept apart, as a label that only listings read. */
#include "limit/table.h"

#include <string.h>

#include "config/settings.h"

enum { WAYS = 8, MARK_BITS = 37, DRIP_BITS = 24, FLOAT_BITS_DROPPED = 7 };

union slot {
    struct {
        uint64_t mark : MARK_BITS; /* Of the key's hash; never 0. */
        uint64_t drip : DRIP_BITS; /* The rule's, as a short float: gives the level. */
        uint64_t is_claim : 1;     /* Not a bucket yet; see insert. */
        uint64_t has_refused : 1;
        uint64_t is_expendable : 1; /* Anyone may make these at will, so they give way first. */
        int64_t empty_at_ns;        /* Of a claim: a number that no other claim has. */
    };
    uint64_t words[2];
    __extension__ unsigned __int128 whole;
};

enum { LABEL_WORDS = sizeof(struct bucket_key) / sizeof(uint64_t) };

struct set {
    union slot slots[WAYS];
    _Atomic uint64_t labels[WAYS][LABEL_WORDS];
};

struct bucket_table {
    _Atomic size_t set_count;
    _Alignas(64) struct ledger ledger;
    _Atomic int64_t claims;
    _Alignas(128) struct set sets[];
};

_Static_assert(sizeof(struct set) == (size_t)WAYS * 64, "the manual says 64 bytes a bucket");

size_t bucket_table_bytes(const struct settings *settings)
{
    return (size_t)settings->bucket_table_size;
}

struct bucket_table *bucket_table_attach(void *memory, size_t bytes)
{
    struct bucket_table *table = memory;

    INSIST(bytes >= sizeof *table + sizeof(struct set));
    table->set_count = (bytes - sizeof *table) / sizeof(struct set);
    return table;
}

struct ledger *bucket_table_ledger(struct bucket_table *table)
{
    return &table->ledger;
}

size_t bucket_table_slots(const struct bucket_table *table)
{
    return table->set_count * WAYS;
}

/* Not <stdatomic.h>, which for 16 bytes may fall back on a lock that is private to a process. */
#ifdef __x86_64__
__attribute__((target("cx16")))
#endif
static bool
slot_swap(union slot *slot, union slot expected, union slot desired)
{
    return __sync_bool_compare_and_swap(&slot->whole, expected.whole, desired.whole);
}

static union slot slot_tag(const union slot *slot)
{
    return (union slot){ .words = { __atomic_load_n(&slot->words[0], __ATOMIC_SEQ_CST) } };
}

static union slot slot_load(const union slot *slot)
{
    for (;;) {
        union slot seen = slot_tag(slot);
        seen.words[1] = __atomic_load_n(&slot->words[1], __ATOMIC_SEQ_CST);
        if (slot_tag(slot).words[0] == seen.words[0])
            return seen;
    }
}

/* Rounds up, so that a level worked out from it is never too high. */
static uint32_t drip_pack(int64_t drip_ns)
{
    float drip = (float)drip_ns;
    uint32_t bits;

    memcpy(&bits, &drip, sizeof bits);
    return (bits >> FLOAT_BITS_DROPPED) + 1;
}

static float drip_of(union slot bucket)
{
    uint32_t bits = (uint32_t)bucket.drip << FLOAT_BITS_DROPPED;
    float drip;

    memcpy(&drip, &bits, sizeof drip);
    return drip;
}

static float level_of(union slot slot, int64_t now_ns)
{
    if (slot.is_claim || slot.empty_at_ns <= now_ns)
        return 0;
    return (float)(slot.empty_at_ns - now_ns) / drip_of(slot);
}

/* Of a set's slots, the one worth least gives way. 0: nothing would be lost. */
static uint64_t worth_of(union slot slot, int64_t now_ns)
{
    float level = level_of(slot, now_ns);
    uint32_t bits; /* Positive floats sort as their bits do. */

    memcpy(&bits, &level, sizeof bits);
    return bits == 0 ? 0 : (uint64_t)(2U * slot.has_refused + !slot.is_expendable) << 32 | bits;
}

/* Where a key belongs, and its bucket when empty. */
struct place {
    struct set *set;
    union slot blank;
};

static struct place place_of(const struct task *task, const struct bucket_key *key)
{
    struct bucket_table *table = task->shared->buckets;
    uint64_t hash = hash_64(&task->shared->secret, bucket_key_bytes(key));

    return (struct place){
        .set = &table->sets[hash_slot(hash, table->set_count)],
        .blank = { .mark = (hash | 1) & ((UINT64_C(1) << MARK_BITS) - 1) },
    };
}

/* The slot that holds the key's bucket, and that bucket; NULL and a blank one if there is none. */
static union slot *find(struct place place, union slot *out)
{
    for (union slot *slot = place.set->slots; slot < place.set->slots + WAYS; slot++) {
        if (slot_tag(slot).mark != place.blank.mark)
            continue;
        *out = slot_load(slot);
        if (out->mark == place.blank.mark && !out->is_claim)
            return slot;
    }
    *out = place.blank;
    return NULL;
}

/* Puts claim in place of the set's least bucket. NULL if that changed meanwhile. */
static union slot *evict(const struct task *task, struct set *set, union slot claim)
{
    union slot *victim = NULL, victim_seen = { 0 };
    uint64_t least = UINT64_MAX;

    for (union slot *slot = set->slots; slot < set->slots + WAYS && least > 0; slot++) {
        union slot seen = slot_load(slot);
        uint64_t worth = worth_of(seen, task->now.ns);
        if (seen.mark == claim.mark && !seen.is_claim)
            return NULL;
        if (worth < least) {
            least = worth;
            victim = slot;
            victim_seen = seen;
        }
    }
    if (!slot_swap(victim, victim_seen, claim))
        return NULL;
    if (least > 0)
        task->shared->buckets->ledger.evictions++;
    return victim;
}

/* Cancels others' claims for the same key. False if one has become a bucket, or may have. */
static bool cancel_rivals(struct place place, const union slot *own)
{
    for (union slot *slot = place.set->slots; slot < place.set->slots + WAYS; slot++) {
        if (slot == own || slot_tag(slot).mark != place.blank.mark)
            continue;
        union slot rival = slot_load(slot);
        if (!rival.is_claim || !slot_swap(slot, rival, (union slot){ 0 }))
            return false;
    }
    return true;
}

/* Two processes that insert one key at once may pick different slots, and the key would have
 * twice its allowance. So each first leaves a claim, and then looks for the other's: at least one
 * of them sees it. A claim counts as empty, so nobody waits for one whose maker has died. */
static bool insert(const struct task *task, struct place place, const struct bucket_key *key,
                   union slot bucket)
{
    union slot claim = place.blank;
    uint64_t label[LABEL_WORDS];

    claim.is_claim = true;
    claim.empty_at_ns = task->shared->buckets->claims++;
    union slot *slot = evict(task, place.set, claim);
    if (!slot || !cancel_rivals(place, slot) || !slot_swap(slot, claim, bucket))
        return false;

    memcpy(label, key, sizeof label);
    for (size_t i = 0; i < LABEL_WORDS; i++)
        atomic_store_explicit(&place.set->labels[slot - place.set->slots][i], label[i],
                              memory_order_relaxed);
    return true;
}

/* What becomes of a bucket when it is poured into. */
static union slot poured(union slot bucket, const struct bucket_shape *shape, struct pour pour,
                         int64_t now_ns, struct pour_result *out)
{
    const uint32_t drip = drip_pack(shape->drip_ns);
    const int64_t held_ns = bucket_backlog(bucket.empty_at_ns, now_ns);
    int64_t backlog_ns = held_ns;

    if (held_ns > 0 && bucket.drip != drip)
        backlog_ns = bucket_rescale(shape, held_ns, drip_of(bucket));
    *out = bucket_pour(shape, backlog_ns, pour);
    if (held_ns == 0 && out->backlog_ns == 0)
        return bucket;
    bucket.drip = drip & ((1U << DRIP_BITS) - 1);
    bucket.has_refused = out->is_refused || (bucket.has_refused && held_ns > 0);
    bucket.empty_at_ns = out->backlog_ns > 0 ? now_ns + out->backlog_ns : 0;
    return bucket;
}

struct pour_result bucket_table_pour(const struct task *task, const struct limit_rule *rule,
                                     const struct bucket_key *key, struct pour pour)
{
    struct place place = place_of(task, key);

    place.blank.is_expendable = rule->is_public && key->len > 0;
    for (;;) {
        struct pour_result result;
        union slot before, *slot = find(place, &before);
        union slot after = poured(before, &rule->shape, pour, task->now.ns, &result);

        if (after.whole == before.whole ||
            (slot ? slot_swap(slot, before, after) : insert(task, place, key, after)))
            return result;
    }
}

bool bucket_table_read(const struct task *task, size_t slot, struct bucket_entry *out)
{
    struct set *set = &task->shared->buckets->sets[slot / WAYS];
    union slot bucket = slot_load(&set->slots[slot % WAYS]);
    uint64_t label[LABEL_WORDS];

    if (worth_of(bucket, task->now.ns) == 0)
        return false;
    out->has_refused = bucket.has_refused;
    for (size_t i = 0; i < LABEL_WORDS; i++)
        label[i] = atomic_load_explicit(&set->labels[slot % WAYS][i], memory_order_relaxed);
    memcpy(&out->key, label, sizeof label);

    /* A label that is stale or half written does not hash to the bucket's mark. */
    return out->key.len <= BUCKET_KEY_MAX_BYTES &&
           place_of(task, &out->key).blank.mark == bucket.mark;
}
