/* checker.h: the keeper's chore for check_links and fetch_titles. Of the instances that share a
 * database, the one that holds a lease does it. While both settings are off it does nothing, and
 * holds nothing. */
#pragma once

#include "base/task.h"

struct checker;

/* *checker is NULL at first, and holder is the instance's name. It takes up to a quarter of a
 * second beside its calls to MariaDB, and returns the nanoseconds until it is next due. */
int64_t checker_round(struct task *task, struct slice holder, struct checker **checker);

/* Drops the checks that are under way, which stay due, and gives up the lease. */
void checker_stop(struct task *task, struct checker **checker);
