#include "store/visits/counted.h"

#include "base/varint.h"
#include "store/pending_events.h"

#define PERIOD_MS (5 * MS_PER_S)

static struct counted counted_new(struct arena *arena)
{
    return (struct counted){ .items = arena_new(arena, struct visit_total, COUNTED_LINKS_MAX + 1) };
}

static int64_t weight(struct visit_total total)
{
    return total.visits + total.bot_visits;
}

/* Most totals of a large batch are turned away by the first comparison. */
static void rank(struct counted *counted, struct visit_total total)
{
    size_t at = counted->count;

    for (; at > 0 && weight(counted->items[at - 1]) < weight(total); at--)
        counted->items[at] = counted->items[at - 1];
    counted->items[at] = total;
    counted->count += counted->count < COUNTED_LINKS_MAX;
}

/* Adds to what the link has, if it is listed. */
static void add(struct counted *counted, struct visit_total total)
{
    size_t kept = 0;

    for (size_t i = 0; i < counted->count; i++) {
        if (counted->items[i].link_id == total.link_id) {
            total.visits += counted->items[i].visits;
            total.bot_visits += counted->items[i].bot_visits;
        } else {
            counted->items[kept++] = counted->items[i];
        }
    }
    counted->count = kept;
    rank(counted, total);
}

static struct slice write_counted(const struct counted *counted, struct arena *arena)
{
    struct text bytes = text_in(arena);

    varint_add(&bytes, (uint64_t)counted->visits);
    varint_add(&bytes, (uint64_t)counted->bot_visits);
    for (size_t i = 0; i < counted->count; i++) {
        varint_add(&bytes, (uint64_t)counted->items[i].link_id);
        varint_add(&bytes, (uint64_t)counted->items[i].visits);
        varint_add(&bytes, (uint64_t)counted->items[i].bot_visits);
    }
    return text_slice(&bytes);
}

static void add_stored(struct counted *counted, struct slice bytes)
{
    struct visit_total total;

    if (!varint_take(&bytes, &total.visits) || !varint_take(&bytes, &total.bot_visits))
        return;
    counted->visits += total.visits;
    counted->bot_visits += total.bot_visits;
    while (varint_take(&bytes, &total.link_id) && varint_take(&bytes, &total.visits) &&
           varint_take(&bytes, &total.bot_visits))
        add(counted, total);
}

struct counted counted_read(struct slice bytes, struct arena *arena)
{
    struct counted counted = counted_new(arena);

    add_stored(&counted, bytes);
    return counted;
}

struct slice counted_merge(struct slice a, struct slice b, struct arena *arena)
{
    struct counted counted = counted_read(a, arena);

    add_stored(&counted, b);
    return write_counted(&counted, arena);
}

/* A link's people and its bots come as two totals, which add_stored joins. */
enum status store_counted_add(struct task *task, const struct visit_total *totals, size_t count)
{
    struct counted counted = counted_new(task->arena);

    for (size_t i = 0; i < count; i++) {
        counted.visits += totals[i].visits;
        counted.bot_visits += totals[i].bot_visits;
        rank(&counted, totals[i]);
    }

    const struct pending_event event = { EVENT_VISITS_COUNTED,
                                         pending_period_end(task->now.unix_ms, PERIOD_MS),
                                         .data = write_counted(&counted, task->arena) };
    return store_pending_add(task, &event, count > 0);
}
