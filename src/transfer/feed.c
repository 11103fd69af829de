#include "transfer/feed.h"

#include <pthread.h>

struct slot {
    const struct feed *feed;
    struct task task;
    struct arena arena;
    struct error error;
    struct load load;
    enum status status;
};

static void *fill(void *argument)
{
    struct slot *slot = argument;

    arena_reset(&slot->arena);
    slot->task.arena = &slot->arena;
    slot->task.error = &slot->error;
    slot->task.now = clock_now();
    slot->load = (struct load){ 0 };
    slot->status = slot->feed->read(&slot->task, slot->feed->context, &slot->load);
    return NULL;
}

static enum status settle(struct run *run, const struct slot *slot)
{
    run_next_batch(run);
    if (slot->load.count > 0)
        TRY(slot->feed->settle(slot->feed->context, slot->load));
    report_progress(run->report, slot->load.done, slot->feed->total);
    return ST_OK;
}

static enum status alternate(struct run *run, struct slot slots[static 2])
{
    size_t turn = 0;

    for (fill(&slots[turn]); slots[turn].status == ST_OK; turn = !turn) {
        pthread_t reader;
        if (pthread_create(&reader, NULL, fill, &slots[!turn]) != 0)
            return error_set(run->task.error, ST_UNAVAILABLE, "cannot start a thread");

        enum status status = settle(run, &slots[turn]);
        pthread_join(reader, NULL);
        TRY(status);
    }
    TRY(settle(run, &slots[turn]));
    *run->task.error = slots[turn].error;
    return slots[turn].status == ST_NOT_FOUND ? ST_OK : slots[turn].status;
}

enum status feed_run(struct run *run, const struct feed *feed)
{
    const struct slot empty = { feed, .task.settings = run->task.settings };
    struct slot slots[] = { empty, empty };
    enum status status = alternate(run, slots);

    arena_free(&slots[0].arena);
    arena_free(&slots[1].arena);
    return status;
}
