#include "visits/flush.h"

#include <stdlib.h>

#include "base/log.h"
#include "base/metrics.h"
#include "store/counter.h"
#include "visits/buffer.h"

/* A row costs MariaDB the same for one visit as for a thousand. So the more links are busy, the
 * rarer the rounds, as far as the promise of exact totals within 5 s allows. */
#define PERIOD_MIN_NS NS_PER_S
#define PERIOD_PER_LINK_NS (400 * INT64_C(1000))
#define TOTALS_DUE_NS (4600 * NS_PER_MS)
#define TIDY_PERIOD_NS (60 * NS_PER_S)
#define BUFFERS_KEPT_MS (365 * DAY_MS)

/* Details cost more and can wait: links take turns, unless room is running out. */
enum { DETAIL_LINKS = 1000, DETAIL_LINKS_IN_HASTE = 10000, DETAIL_ENTRIES_MAX = 30000 };

struct writing {
    struct tally tally;
    struct tally_batch batch;
    int64_t last_link_id; /* That the database has given out. */
    enum status (*write)(struct task *task, const struct writing *writing);
};

static enum status write_totals(struct task *task, const struct writing *writing)
{
    struct visit_total *totals = arena_new(task->arena, struct visit_total, writing->batch.count);
    size_t count = 0;

    for (size_t i = 0; i < writing->batch.count; i++) {
        totals[count] = visit_buffer_total(writing->batch.entries[i]);
        count += totals[count].link_id <= writing->last_link_id;
    }
    return store_visits_add(task, totals, count);
}

static enum status write_details(struct task *task, const struct writing *writing)
{
    const struct tally_batch *batch = &writing->batch;
    struct visit *visits = arena_new(task->arena, struct visit, batch->count);
    struct rollup *rollups =
        arena_new(task->arena, struct rollup, batch->count * VISIT_ROLLUPS_MAX);
    size_t count = 0;

    for (size_t i = 0; i < batch->count; i++) {
        visits[i] = visit_buffer_visit(task, batch->entries[i]);
        if (visits[i].link_id <= writing->last_link_id)
            count += visit_rollups(&visits[i], batch->entries[i].count, rollups + count);
    }
    return store_rollups_add(task, rollups, count);
}

/* A restored database has never heard of the newest links, and will give their ids to others. */
static enum status write_once(struct task *task, void *context)
{
    struct writing *writing = context;
    struct counter counter;

    TRY(store_visits_claim_batch(task, writing->batch.tally_id, writing->batch.number));
    TRY(store_counter_read(task, &counter));
    writing->last_link_id = counter.last_change;
    return writing->write(task, writing);
}

static enum status hand_over(struct task *task, struct writing *writing)
{
    if (!tally_is_sealed(&writing->tally)) {
        if (writing->batch.count == 0)
            return ST_OK;
        tally_seal(&writing->tally, &writing->batch);
    }
    enum status status = db_transact(task, write_once, writing);
    if (status != ST_OK && status != ST_CONFLICT)
        return status;
    tally_settle(&writing->tally, &writing->batch);
    metrics_count(task, METRIC_VISIT_BATCHES);
    return ST_OK;
}

static enum status flush_totals(struct task *task, size_t *entries)
{
    struct writing writing = { visit_buffer_totals(task->shared->visits), .write = write_totals };

    /* A batch that was left sealed is older than what has come since, so both are due. */
    for (int left = 1 + tally_is_sealed(&writing.tally); left > 0; left--) {
        writing.batch = tally_collect(&writing.tally, task->arena);
        TRY(hand_over(task, &writing));
    }
    *entries = writing.batch.count;
    return ST_OK;
}

static int by_key(const void *a, const void *b)
{
    const struct tally_entry *left = a;
    const struct tally_entry *right = b;

    return (left->key > right->key) - (left->key < right->key);
}

/* Cuts the batch down to the links whose turn it is. */
static void take_turns(struct writing *writing, struct flush_state *state, size_t links)
{
    struct tally_entry *entries = writing->batch.entries;
    const uint64_t first = (uint64_t)state->last_link_id + 1;
    size_t count = 0;

    /* The keys, being hashes, are of no further use. Ids below the first wrap to the end. */
    for (size_t i = 0; i < writing->batch.count; i++)
        entries[i].key = (uint64_t)visit_buffer_link(&writing->tally, entries[i]) - first;
    qsort(entries, writing->batch.count, sizeof *entries, by_key);

    for (; count < writing->batch.count && count < DETAIL_ENTRIES_MAX; count++) {
        bool is_next_link = count == 0 || entries[count].key != entries[count - 1].key;
        if (is_next_link && links-- == 0)
            break;
    }
    writing->batch.count = count;
    state->last_link_id = (int64_t)(entries[count - 1].key + first);
}

/* *left is how many entries have to wait for another call. */
static enum status flush_details(struct task *task, bool in_haste, size_t *left)
{
    struct visit_buffer *buffer = task->shared->visits;
    struct writing writing = { visit_buffer_details(buffer), .write = write_details };

    if (tally_is_sealed(&writing.tally)) {
        writing.batch = tally_collect(&writing.tally, task->arena);
        TRY(hand_over(task, &writing));
    }
    writing.batch = tally_collect(&writing.tally, task->arena);
    const size_t waiting = writing.batch.count;
    in_haste |= waiting > writing.tally.slots / 2;
    if (waiting > 0)
        take_turns(&writing, visit_buffer_flush_state(buffer),
                   in_haste ? DETAIL_LINKS_IN_HASTE : DETAIL_LINKS);
    *left = waiting - writing.batch.count;
    return hand_over(task, &writing);
}

static enum status tidy(struct task *task, struct flush_state *state)
{
    const struct settings *settings = task->settings;
    const int64_t today = task->now.unix_ms / DAY_MS;
    bool more = false;

    if (state->tidied_ns > settings->loaded_ns && task->now.ns < state->tidied_ns + TIDY_PERIOD_NS)
        return ST_OK;
    if (settings->visit_retention_days > 0)
        TRY(store_rollups_drop_days(task, today - settings->visit_retention_days, &more));
    TRY(store_rollups_drop_hours(task, today - settings->visit_hourly_days, &more));
    TRY(store_visits_forget_buffers(task, task->now.unix_ms - BUFFERS_KEPT_MS));
    if (!more)
        state->tidied_ns = task->now.ns;
    return ST_OK;
}

static enum status run_round(struct task *task, struct flush_state *state, int64_t *next_ns)
{
    const int64_t began_ns = clock_ns();
    size_t totals;
    size_t details_left;

    TRY(flush_totals(task, &totals));
    const int64_t took_ns = clock_ns() - began_ns;
    arena_reset(task->arena);
    TRY(flush_details(task, false, &details_left));
    TRY(tidy(task, state));

    /* The next totals may take half as long again to write. */
    int64_t period_ns = (int64_t)totals * PERIOD_PER_LINK_NS;
    if (period_ns > TOTALS_DUE_NS - took_ns * 3 / 2)
        period_ns = TOTALS_DUE_NS - took_ns * 3 / 2;
    *next_ns = began_ns + (period_ns > PERIOD_MIN_NS ? period_ns : PERIOD_MIN_NS);
    return ST_OK;
}

int64_t visits_flush(struct task *task)
{
    struct flush_state *state = visit_buffer_flush_state(task->shared->visits);
    int64_t next_ns = 0;
    const bool failed = run_round(task, state, &next_ns) != ST_OK;

    if (failed && !state->failing)
        log_warning("visits_waiting", log_str("cause", task->error->detail));
    state->failing = failed;

    const int64_t pause_ns = next_ns - clock_ns();
    return pause_ns > PERIOD_MIN_NS / 4 ? pause_ns : PERIOD_MIN_NS / 4;
}

void visits_flush_all(struct task *task)
{
    size_t totals;
    size_t left = SIZE_MAX;
    size_t before;
    enum status status = flush_totals(task, &totals);

    /* Other workers may still be counting: stop when the pile no longer shrinks. */
    for (bool more = true; status == ST_OK && more; more = left > 0 && left < before) {
        before = left;
        arena_reset(task->arena);
        status = flush_details(task, true, &left);
    }
    if (status != ST_OK)
        log_warning("visits_waiting", log_str("cause", task->error->detail));
}
