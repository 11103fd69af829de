/* keeper.h: the instance's background work. It runs in whichever worker holds the segment's lock,
 * and so moves on when that one dies. Each row of chores.h has a thread, so that none delays
 * another. */
#pragma once

#include "server/instance.h"

/* NULL if another process is the keeper. Both take their own hold on settings. */
struct keeper *keeper_try_start(struct instance *instance, const struct settings *settings);
void keeper_set_settings(struct keeper *keeper, const struct settings *settings);

/* At each tick of its event loop, the keeper reports that it is alive, and every other worker
 * watches for that. One that stands still for some seconds is killed, since nothing else frees its
 * lock, and under mod_fcgid there is no master to do it. *overdue_calls starts at 0. */
void keeper_report(struct keeper *keeper, int64_t now_ns);
void keeper_watch(struct instance *instance, int *overdue_calls, int64_t now_ns);

/* Writes the visits that are left, and waits for the threads. The lock goes with the segment. */
void keeper_stop(struct keeper *keeper);
