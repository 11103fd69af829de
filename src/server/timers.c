#include "server/timers.h"

#include <stdlib.h>

#include "base/panic.h"

static void put(struct timers *timers, size_t place, struct timer *timer)
{
    timers->heap[place] = timer;
    timer->place = place;
}

/* Moves the vacancy at place up or down to where timer belongs, and fills it. */
static void settle(struct timers *timers, size_t place, struct timer *timer)
{
    struct timer **heap = timers->heap;

    for (; place > 1 && heap[place / 2]->due_ns > timer->due_ns; place /= 2)
        put(timers, place, heap[place / 2]);
    for (size_t child; (child = place * 2) <= timers->count; place = child) {
        if (child < timers->count && heap[child + 1]->due_ns < heap[child]->due_ns)
            child++;
        if (heap[child]->due_ns >= timer->due_ns)
            break;
        put(timers, place, heap[child]);
    }
    put(timers, place, timer);
}

void timers_set(struct timers *timers, struct timer *timer, int64_t due_ns)
{
    if (timers->count + 2 > timers->capacity) {
        timers->capacity = timers->capacity * 2 + 64;
        timers->heap = reallocarray(timers->heap, timers->capacity, sizeof(struct timer *));
        INSIST(timers->heap != NULL);
    }
    timer->due_ns = due_ns;
    settle(timers, timer->place != 0 ? timer->place : ++timers->count, timer);
}

void timers_cancel(struct timers *timers, struct timer *timer)
{
    if (timer->place == 0)
        return;

    struct timer *last = timers->heap[timers->count--];
    if (last != timer)
        settle(timers, timer->place, last);
    timer->place = 0;
}

struct timer *timers_first(const struct timers *timers)
{
    return timers->count > 0 ? timers->heap[1] : NULL;
}

void timers_free(struct timers *timers)
{
    free(timers->heap);
}
