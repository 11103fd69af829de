#include "plans/usage_batch.h"

#include <sys/param.h>

#include "base/json.h"
#include "base/log.h"
#include "base/metrics.h"
#include "config/settings.h"
#include "limit/durable.h"
#include "store/pending_events.h"
#include "store/usage.h"
#include "store/visits/totals.h"

/* A client has come to use this share of its quota, for the first time in the period. */
struct crossing {
    const struct account *account;
    int64_t percent, used, limit;
};

struct batch {
    int64_t number;
    struct {
        struct account **items; /* Room for LEVELS_PER_WRITE. */
        size_t count;
    } accounts;
    struct {
        struct crossing *items;
        size_t count;
    } crossings;
};

int64_t usage_batch_writer(const struct shared *shared)
{
    return (int64_t)(hash_64(&shared->secret, SLICE("usage")) >> 1) | 1;
}

/* Each mark is set before the one that it stands in for is cleared. */
static void copy_counts(const struct shared *shared, struct account *account)
{
    struct account_notes *notes = account_notes(shared, account);

    account->is_in_batch = true;
    account->is_dirty = false;
    if (notes->has_poured) {
        notes->is_bucket_in_batch = true;
        notes->has_poured = false;
    }
    for (size_t i = 0; i < COUNT_OF(notes->lowest); i++) /* First, so that the counts follow it. */
        notes->lowest_in_batch[i] = atomic_exchange(&notes->lowest[i], INT64_MAX);
    notes->in_batch = account_counts(account);
}

/* Seals a batch, unless no account is left that has changed. */
static void seal(const struct shared *shared)
{
    struct accounts *accounts = shared->accounts;
    const uint32_t highest = accounts->highest;
    uint32_t number = accounts->batch_last;
    size_t count = 0;

    accounts->batch_first = number + 1;
    while (number < highest && count < LEVELS_PER_WRITE) {
        struct account *account = account_at(shared, ++number);

        if (account->is_dirty || account->is_in_batch) {
            copy_counts(shared, account);
            count++;
        }
    }
    accounts->batch_last = count > 0 ? number : 0;
    accounts->batch += count > 0;
}

static struct batch sealed_batch(const struct task *task)
{
    const struct accounts *accounts = task->shared->accounts;
    struct batch batch = { .number = accounts->batch / 2 + 1,
                           .accounts.items =
                               arena_new(task->arena, struct account *, LEVELS_PER_WRITE) };

    for (uint32_t number = accounts->batch_first; number <= accounts->batch_last; number++)
        if (account_at(task->shared, number)->is_in_batch)
            batch.accounts.items[batch.accounts.count++] = account_at(task->shared, number);
    return batch;
}

static void settle(const struct shared *shared, const struct batch *batch)
{
    for (size_t i = 0; i < batch->accounts.count; i++) {
        struct account_notes *notes = account_notes(shared, batch->accounts.items[i]);

        notes->written = notes->in_batch;
        notes->is_bucket_in_batch = false;
        batch->accounts.items[i]->is_in_batch = false;
    }
    shared->accounts->batch++;
}

/* That of its last use in the batch. The slot for none has no name and no quota. */
static const struct plan_slot *plan_of(const struct task *task, const struct account *account)
{
    return &task->shared->tail->plans[account_notes(task->shared, account)->in_batch.last_plan];
}

/* Writers take turns, and the peak is stored with the use. So of all hosts' transactions exactly
 * one that commits comes here for a client, a period and a share, whatever is refunded. */
static void note_crossings(const struct task *task, struct batch *batch,
                           const struct account *account, const struct client_level *level)
{
    static const int64_t percents[] = { 80, 100 };
    const int64_t limit = plan_slot_terms(plan_of(task, account)).quota.limit;

    for (size_t i = 0; i < COUNT_OF(percents); i++)
        if (level->peak * 100 < limit * percents[i] && level->used * 100 >= limit * percents[i])
            *arena_append(task->arena, &batch->crossings) =
                (struct crossing){ account, percents[i], level->used, limit };
}

static void add_quota_use(const struct task *task, struct batch *batch,
                          const struct account *account, struct client_level *level)
{
    const struct account_notes *notes = account_notes(task->shared, account);
    const uint32_t period = notes->in_batch.period;
    const int64_t growth = notes->in_batch.own - account_written_use(notes, period);

    if (growth != 0 && quota_period_replaces(period, (uint32_t)level->period)) {
        level->period = period;
        level->used = level->peak = 0;
    }
    if (growth == 0 || level->period != period)
        return;
    level->used = MAX(level->used + growth, 0);
    note_crossings(task, batch, account, level);
    level->peak = MAX(level->peak, level->used);
}

static void update_level(const struct task *task, struct batch *batch,
                         const struct account *account, struct client_level *level)
{
    add_quota_use(task, batch, account, level);
    if (account_notes(task->shared, account)->is_bucket_in_batch) {
        const struct durable_level bucket = durable_level(task, account);

        level->empty_at_ms = bucket.empty_at_ms;
        level->drip_ns = bucket.drip_ns;
        level->writer = usage_batch_writer(task->shared);
    }
    level->keep_until_ms = MAX(level->empty_at_ms, quota_period_over_ms((uint32_t)level->period));
}

static enum status write_levels(struct task *task, struct batch *batch, int64_t serial)
{
    struct client_levels levels = {
        arena_new(task->arena, struct client_level, batch->accounts.count), batch->accounts.count
    };
    size_t kept = 0;

    for (size_t i = 0; i < levels.count; i++)
        levels.items[i].client =
            bucket_key_bytes(&account_notes(task->shared, batch->accounts.items[i])->key);
    TRY(store_levels_read(task, levels));
    for (size_t i = 0; i < levels.count; i++) {
        update_level(task, batch, batch->accounts.items[i], &levels.items[i]);
        if (levels.items[i].keep_until_ms != 0 || levels.items[i].serial != 0)
            levels.items[kept++] = levels.items[i];
    }
    levels.count = kept;
    return store_levels_put(task, levels, serial);
}

/* Without its day and its amount. A rule that a reload has just removed has no name any more. */
static struct usage describe(const struct task *task, const struct account *account)
{
    const struct bucket_key *key = &account_notes(task->shared, account)->key;
    const struct limit_rule *rule = limits_find_id(&task->settings->limits, key->rule_id);
    const struct plan_names names = plan_slot_names(plan_of(task, account));

    return (struct usage){ .client = bucket_key_bytes(key),
                           .kind = slice_of(rule_kind_name(rule ? rule->kind : RULE_LIMIT)),
                           .rule = rule ? rule->name : SLICE(""),
                           .shown_key = bucket_key_show(key, task->arena),
                           .label = names.name[0] ? account_label(task, account) : SLICE(""),
                           .plan = arena_copy(task->arena, slice_of(names.name)) };
}

static void add_usage(const struct task *task, struct usages *usages, struct usage usage,
                      int64_t amount)
{
    usage.used = amount;
    if (amount != 0)
        *arena_append(task->arena, usages) = usage;
}

/* Each count first falls to its lowest, which takes a day no lower than zero, and then rises. */
static enum status write_usage(struct task *task, const struct batch *batch)
{
    struct usages falls = { 0 }, rises = { 0 };

    for (size_t i = 0; i < batch->accounts.count; i++) {
        const struct account_notes *notes = account_notes(task->shared, batch->accounts.items[i]);
        struct usage usage = describe(task, batch->accounts.items[i]);

        for (usage.day = notes->in_batch.last_day - 1; usage.day <= notes->in_batch.last_day;
             usage.day++) {
            const int64_t before = notes->written.spent[usage.day & 1];
            const int64_t after = notes->in_batch.spent[usage.day & 1];
            const int64_t lowest = MIN(notes->lowest_in_batch[usage.day & 1], MIN(before, after));

            add_usage(task, &falls, usage, lowest - before);
            add_usage(task, &rises, usage, after - lowest);
        }
    }
    TRY(store_usage_add(task, falls));
    return store_usage_add(task, rises);
}

static enum status announce_crossing(struct task *task, const struct crossing *crossing)
{
    const struct usage who = describe(task, crossing->account);
    json_object *data = json_root_object(task->arena);

    json_add_text(data, "kind", who.kind);
    json_add_text(data, "rule", who.rule);
    json_add_text(data, "key", who.shown_key);
    json_add_optional_text(data, "label", who.label);
    json_add_text(data, "plan", who.plan);
    json_add_int(data, "used", crossing->used);
    json_add_int(data, "limit", crossing->limit);

    const struct pending_event event = {
        crossing->percent < 100 ? EVENT_QUOTA_WARNING : EVENT_QUOTA_EXCEEDED,
        task->now.unix_ms,
        .data = json_write(data),
    };
    return store_pending_add(task, &event, 1);
}

static enum status write_once(struct task *task, void *context)
{
    struct batch *batch = context;
    int64_t serial;

    batch->crossings.count = 0;
    TRY(store_levels_lock(task, &serial));
    TRY(store_visits_claim_batch(task, usage_batch_writer(task->shared), batch->number));
    TRY(write_levels(task, batch, serial));
    for (size_t i = 0; i < batch->crossings.count; i++)
        TRY(announce_crossing(task, &batch->crossings.items[i]));
    return write_usage(task, batch);
}

static void log_crossings(const struct task *task, const struct batch *batch)
{
    for (size_t i = 0; i < batch->crossings.count; i++) {
        const struct usage who = describe(task, batch->crossings.items[i].account);

        log_info("quota_used", log_text("rule", who.rule), log_text("key", who.shown_key),
                 log_text("label", who.label), log_text("plan", who.plan),
                 log_int("percent", batch->crossings.items[i].percent));
    }
}

enum status usage_batch_write(struct task *task, bool *has_more)
{
    struct accounts *accounts = task->shared->accounts;

    if (accounts->batch % 2 == 0)
        seal(task->shared);
    *has_more = accounts->batch % 2 == 1;
    if (!*has_more)
        return ST_OK;

    struct batch batch = sealed_batch(task);
    const enum status status = db_transact(task, write_once, &batch);
    if (status != ST_OK && status != ST_CONFLICT)
        return status;
    settle(task->shared, &batch);
    log_crossings(task, &batch);
    metrics_count(task, METRIC_USAGE_BATCHES);
    return ST_OK;
}
