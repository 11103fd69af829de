#include "health/enrol.h"

#include <inttypes.h>
#include <sys/param.h>

#include "health/schedule.h"
#include "reports/most_visited.h"
#include "store/visits/totals.h"

#define STEP_NS (250 * NS_PER_MS)
#define BUSIEST_PERIOD_NS (60 * NS_PER_S)

enum {
    LINKS_PER_STEP = 100, /* Far more than can be checked, and about 1% of a core. */
    LINKS_PER_BUSY_STEP = 25,
    BUSY_CHANGES_MIN = 100, /* Since the last step. MariaDB then has better things to do. */
    NEWEST_LINKS = 25,
    NEWEST_CHANGES_MAX = 50000,
    NEW_CREDIT_MAX = 20, /* A step adds one. */
    BUSIEST_LINKS = 200,
};

struct batch {
    struct links links;
    int64_t new_credit; /* Given, */
    int64_t new_count;  /* and used. */
};

static enum status read_visits(struct task *task, struct links links)
{
    struct visit_total *totals = arena_new(task->arena, struct visit_total, links.count);

    for (size_t i = 0; i < links.count; i++)
        totals[i].link_id = links.items[i].id;
    TRY(store_visits_read(task, totals, links.count));
    for (size_t i = 0; i < links.count; i++)
        links.items[i].visits = totals[i].visits;
    return ST_OK;
}

/* The newest of these is the earliest due, so that a flood holds up no link that follows it. */
static void put_first(const struct task *task, const struct link *link, struct batch *batch,
                      struct check_row *row)
{
    if (batch->new_count == batch->new_credit || row->due_ms > task->now.unix_ms)
        return;
    batch->new_count++;
    row->queue.priority = PRIORITY_NEW;
    row->due_ms = -link->change;
}

static enum status enrol_batch(struct task *task, void *context)
{
    struct batch *batch = context;
    struct check_rows old, changed = { 0 };

    batch->new_count = 0;
    links_sort_by_id(batch->links);
    TRY(read_visits(task, batch->links));
    TRY(store_checks_of(task, batch->links, &old));
    for (size_t i = batch->links.count; i-- > 0;) {
        const struct link *link = &batch->links.items[i];
        const bool has_row = old.count > 0 && old.items[old.count - 1].link_id == link->id;
        const int64_t digest = schedule_link_digest(task, link);
        struct check_row row = has_row ? old.items[--old.count] : (struct check_row){ 0 };
        const bool is_new = row.link_digest != digest;

        /* One that has a health keeps its turn, at which that is cleared. */
        if (digest == 0 && has_row && link->health.len == 0)
            TRY(store_check_remove(task, link->id));
        if (digest == 0 || !schedule_enrol(task, link, digest, &row))
            continue;
        if (is_new)
            put_first(task, link, batch, &row);
        *arena_append(task->arena, &changed) = row;
    }
    return store_checks_put(task, changed);
}

static enum status enrol_newest(struct task *task, struct enrolment *enrolment,
                                struct change_range fresh)
{
    struct batch batch = { .new_credit = enrolment->new_credit };

    fresh.after = MAX(fresh.after, fresh.until - NEWEST_CHANGES_MAX);
    TRY(store_checks_newest_links(task, fresh, NEWEST_LINKS, &batch.links));
    if (batch.links.count > 0)
        TRY(db_transact(task, enrol_batch, &batch));
    enrolment->new_credit -= batch.new_count;
    return ST_OK;
}

static enum status enrol_busiest(struct task *task)
{
    struct batch batch = { 0 };

    TRY(most_visited_find(task, &(struct query){ 0 }, NULL, VISITS_TOP, BUSIEST_LINKS,
                          &batch.links));
    return db_transact(task, enrol_batch, &batch);
}

struct following {
    int64_t until; /* Later changes have not been searched for the newest links yet. */
    size_t limit;
};

static enum status enrol_unread(struct task *task, struct change_range *unread, void *context)
{
    const struct following *following = context;
    struct batch batch = { 0 };

    unread->until = MIN(unread->until, following->until);
    TRY(feed_read(task, unread, FOR_CHECKS, following->limit, &batch.links));
    return enrol_batch(task, &batch);
}

/* Other settings mean another reader, which goes through all links again. */
static enum status find_reader(struct task *task, struct enrolment *enrolment, const char **out)
{
    const int64_t plan = schedule_plan(task->settings);

    *out = text_format(task->arena, CHECKS_FEED "%016" PRIx64, (uint64_t)plan).ptr;
    if (plan != enrolment->plan) {
        struct counter counter;

        TRY(store_checks_choose_reader(task, *out));
        TRY(store_counter_read(task, &counter));
        *enrolment = (struct enrolment){ plan, counter.last_change, NEW_CREDIT_MAX,
                                         .next_step_ns = enrolment->next_step_ns };
    }
    return ST_OK;
}

enum status enrol_step(struct task *task, struct enrolment *enrolment)
{
    const char *reader;
    struct change_range unread;

    if (task->now.ns < enrolment->next_step_ns)
        return ST_OK;
    enrolment->next_step_ns = task->now.ns + STEP_NS;
    TRY(find_reader(task, enrolment, &reader));
    if (feed_unread(task, reader, &unread) != ST_OK) {
        enrolment->plan = 0; /* A restored database may lack the reader. */
        return ST_UNAVAILABLE;
    }

    const struct change_range fresh = { enrolment->last_change, unread.until };
    enrolment->last_change = fresh.until;
    enrolment->new_credit = MIN(enrolment->new_credit + 1, NEW_CREDIT_MAX);
    if (change_range_size(fresh) > 0)
        TRY(enrol_newest(task, enrolment, fresh));
    if (task->now.ns >= enrolment->next_busiest_ns) {
        enrolment->next_busiest_ns = task->now.ns + BUSIEST_PERIOD_NS;
        TRY(enrol_busiest(task));
    }

    const bool is_busy = change_range_size(fresh) >= BUSY_CHANGES_MIN;
    struct following following = { fresh.until, is_busy ? LINKS_PER_BUSY_STEP : LINKS_PER_STEP };
    return change_range_size(unread) > 0 ? feed_follow(task, reader, enrol_unread, &following)
                                         : ST_OK;
}
