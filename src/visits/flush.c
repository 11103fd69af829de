#include "visits/flush.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/log.h"
#include "base/metrics.h"
#include "store/counter.h"
#include "store/visits/counted.h"
#include "store/visits/days.h"
#include "store/visits/old_days.h"
#include "visits/buffer.h"
#include "visits/misses.h"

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
    int64_t highest_id; /* That the database has given out. */
    enum status (*write)(struct task *task, const struct writing *writing);
};

static enum status write_totals(struct task *task, const struct writing *writing)
{
    struct visit_total *totals = arena_new(task->arena, struct visit_total, writing->batch.count);
    size_t count = 0;

    for (size_t i = 0; i < writing->batch.count; i++) {
        totals[count] = visit_buffer_total(writing->batch.entries[i]);
        count += totals[count].link_id <= writing->highest_id;
    }
    TRY(store_visits_add(task, totals, count, writing->highest_id));
    return store_counted_add(task, totals, count);
}

static enum status write_details(struct task *task, const struct writing *writing)
{
    const struct tally_batch *batch = &writing->batch;
    struct groups groups = { arena_new(task->arena, struct group, batch->count), 0 };

    for (size_t i = 0; i < batch->count; i++) {
        const struct visit visit = visit_buffer_visit(task, batch->entries[i]);

        if (visit.link_id <= writing->highest_id)
            groups.items[groups.count++] =
                visit_group(&visit, batch->entries[i].count, task->arena);
    }
    return store_days_add(task, groups);
}

/* A restored database has never heard of the newest links, and will give their ids to others. */
static enum status write_once(struct task *task, void *context)
{
    struct writing *writing = context;
    struct counter counter;

    TRY(store_visits_claim_batch(task, writing->batch.tally_id, writing->batch.number));
    TRY(store_counter_read(task, &counter));
    writing->highest_id = counter.last_change;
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

/* Each batch has the task's arena to itself. */
static void collect(struct task *task, struct writing *writing, uint64_t first_rank)
{
    arena_reset(task->arena);
    writing->batch = tally_collect(&writing->tally, first_rank, task->arena);
}

/* Writes the batch that a failure or a dead keeper has left, if there is one. */
static enum status finish_sealed(struct task *task, struct writing *writing)
{
    if (!tally_is_sealed(&writing->tally))
        return ST_OK;
    collect(task, writing, 0);
    return hand_over(task, writing);
}

static enum status flush_totals(struct task *task, size_t *entries)
{
    struct writing writing = { visit_buffer_totals(task->shared->visits), .write = write_totals };

    TRY(finish_sealed(task, &writing));
    *entries = 0;
    do {
        collect(task, &writing, writing.batch.next_rank);
        TRY(hand_over(task, &writing));
        *entries += writing.batch.count;
    } while (writing.batch.next_rank != 0);
    return ST_OK;
}

static int by_rank(const void *a, const void *b)
{
    const struct tally_entry *left = a, *right = b;

    return (left->rank > right->rank) - (left->rank < right->rank);
}

/* Cuts a batch of details down to its first links, and returns how many it then has. */
static size_t keep_links(struct tally_batch *batch, size_t most)
{
    const struct tally_entry *entries = batch->entries;
    size_t links = 0;

    qsort(batch->entries, batch->count, sizeof *entries, by_rank);
    for (size_t i = 0; i < batch->count; i++) {
        if (i > 0 && visit_buffer_link(entries[i]) == visit_buffer_link(entries[i - 1]))
            continue;
        if (links == most) {
            batch->next_rank = entries[i].rank;
            batch->count = i;
            break;
        }
        links++;
    }
    return links;
}

/* *left is how many entries have to wait for another call. */
static enum status flush_details(struct task *task, bool in_haste, size_t *left)
{
    struct flush_state *state = visit_buffer_flush_state(task->shared->visits);
    struct writing writing = { visit_buffer_details(task->shared->visits), .write = write_details };

    TRY(finish_sealed(task, &writing));
    collect(task, &writing, state->next_rank);

    const size_t waiting = writing.batch.waiting;
    size_t links =
        in_haste || waiting > writing.tally.slots / 2 ? DETAIL_LINKS_IN_HASTE : DETAIL_LINKS;
    for (size_t written = 0;; collect(task, &writing, state->next_rank)) {
        links -= keep_links(&writing.batch, links);
        state->next_rank = writing.batch.next_rank;
        TRY(hand_over(task, &writing));
        written += writing.batch.count;
        *left = waiting - MIN(written, waiting);
        if (*left == 0 || links == 0 || written >= DETAIL_ENTRIES_MAX)
            return ST_OK;
    }
}

static enum status drop_expired(struct task *task, bool *more)
{
    const int64_t today = task->now.unix_ms / DAY_MS;
    const int64_t first_kept = today - task->settings->visit_retention_days;
    const int64_t first_timed = today - task->settings->visit_hourly_days;
    struct counter counter;

    if (task->settings->visit_retention_days > 0) {
        TRY(old_days_drop(task, first_kept, more));
        TRY(store_days_drop(task, first_kept, more));
    }
    TRY(store_days_drop_times(task, first_timed, more));
    TRY(store_counter_read(task, &counter));
    return counter.has_old_index ? old_days_drop_times(task, first_timed, more)
                                 : old_days_drop_copied(task, more);
}

static enum status tidy(struct task *task, struct flush_state *state)
{
    bool more = false;

    if (state->tidied_ns > task->settings->loaded_ns &&
        task->now.ns < state->tidied_ns + TIDY_PERIOD_NS)
        return ST_OK;
    TRY(drop_expired(task, &more));
    TRY(store_visits_forget_buffers(task, task->now.unix_ms - BUFFERS_KEPT_MS));
    TRY(misses_save(task));
    if (!more)
        state->tidied_ns = task->now.ns;
    return ST_OK;
}

static enum status run_round(struct task *task, struct flush_state *state, int64_t *next_ns)
{
    const int64_t began_ns = clock_ns();
    size_t totals;
    size_t details_left;
    bool has_old_days_left = false;

    TRY(flush_totals(task, &totals));
    const int64_t took_ns = clock_ns() - began_ns;
    TRY(flush_details(task, false, &details_left));
    TRY(old_days_copy(task, &has_old_days_left));
    TRY(tidy(task, state));

    /* The next totals may take half as long again to write. */
    const int64_t period_ns =
        MIN((int64_t)totals * PERIOD_PER_LINK_NS, TOTALS_DUE_NS - took_ns * 3 / 2);
    *next_ns = has_old_days_left ? began_ns : began_ns + MAX(period_ns, PERIOD_MIN_NS);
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
    return MAX(pause_ns, PERIOD_MIN_NS / 4);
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
        status = flush_details(task, true, &left);
    }
    if (status != ST_OK || misses_save(task) != ST_OK)
        log_warning("visits_waiting", log_str("cause", task->error->detail));
}
