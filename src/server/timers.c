#include "server/timers.h"

#include <stdlib.h>

#include "base/panic.h"

static void put(struct timers *timers, size_t heap_index, struct timer *timer)
{
    timers->heap[heap_index] = timer;
    timer->heap_index = heap_index;
}

/* Moves the hole at heap_index up or down to where timer belongs, and fills it. */
static void sift(struct timers *timers, size_t heap_index, struct timer *timer)
{
    struct timer **heap = timers->heap;

    for (; heap_index > 1 && heap[heap_index / 2]->due_ns > timer->due_ns; heap_index /= 2)
        put(timers, heap_index, heap[heap_index / 2]);
    for (size_t child; (child = heap_index * 2) <= timers->count; heap_index = child) {
        if (child < timers->count && heap[child + 1]->due_ns < heap[child]->due_ns)
            child++;
        if (heap[child]->due_ns >= timer->due_ns)
            break;
        put(timers, heap_index, heap[child]);
    }
    put(timers, heap_index, timer);
}

void timers_set(struct timers *timers, struct timer *timer, int64_t due_ns)
{
    if (timers->count + 2 > timers->capacity) {
        timers->capacity = timers->capacity * 2 + 64;
        timers->heap = reallocarray(timers->heap, timers->capacity, sizeof(struct timer *));
        INSIST(timers->heap != NULL);
    }
    timer->due_ns = due_ns;
    sift(timers, timer->heap_index != 0 ? timer->heap_index : ++timers->count, timer);
}

void timers_cancel(struct timers *timers, struct timer *timer)
{
    if (timer->heap_index == 0)
        return;

    struct timer *last = timers->heap[timers->count--];
    if (last != timer)
        sift(timers, timer->heap_index, last);
    timer->heap_index = 0;
}

struct timer *timers_first(const struct timers *timers)
{
    return timers->count > 0 ? timers->heap[1] : NULL;
}

void timers_free(struct timers *timers)
{
    free(timers->heap);
}
