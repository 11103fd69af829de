/* timers.h: deadlines in a binary heap. A timer is part of its owner. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* All zeros is a timer that is not set. */
struct timer {
    int64_t due_ns;
    size_t heap_index; /* In the heap, from 1. */
};

/* All zeros is an empty heap. */
struct timers {
    struct timer **heap;
    size_t count, capacity;
};

/* Both accept a timer whether or not it is set. */
void timers_set(struct timers *timers, struct timer *timer, int64_t due_ns);
void timers_cancel(struct timers *timers, struct timer *timer);

/* The one that is due first, or NULL. */
struct timer *timers_first(const struct timers *timers);

void timers_free(struct timers *timers);
