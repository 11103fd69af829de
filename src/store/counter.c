#include "store/counter.h"

#include <sodium.h>
#include <sys/param.h>

static enum status next_row(struct task *task)
{
    if (!db_next(task))
        return error_set(task->error, ST_UNAVAILABLE, "the table counter is empty");
    return ST_OK;
}

enum status store_counter_next(struct task *task, struct counter *out)
{
    TRY(next_row(task));
    *out =
        (struct counter){ db_int(task, 0), db_int(task, 1), db_int(task, 2), db_int(task, 3) != 0,
                          db_int(task, 4), db_int(task, 5), db_int(task, 6) };
    return ST_OK;
}

enum status store_counter_read(struct task *task, struct counter *out)
{
    TRY(db_query(task, "SELECT " COUNTER_COLUMNS " FROM counter c WHERE id = 1"));
    return store_counter_next(task, out);
}

enum status store_counter_lock(struct task *task, struct counter *out)
{
    TRY(db_query(task, "SELECT " COUNTER_COLUMNS " FROM counter c WHERE id = 1 FOR UPDATE"));
    return store_counter_next(task, out);
}

void store_counter_write(struct task *task, struct counter counter)
{
    db_defer(task, sql(task->arena,
                       "UPDATE counter SET last_change = ?, keys_change = ?, plans_change = ?,"
                       " last_event = ? WHERE id = 1",
                       sql_int(counter.last_change), sql_int(counter.keys_change),
                       sql_int(counter.plans_change), sql_int(counter.last_event)));
}

enum status store_counter_mend(struct task *task, bool *was_behind)
{
    TRY(db_query(task, "SELECT last_change, plans_change,"
                       " (SELECT MAX(change_no) FROM links),"
                       " (SELECT MAX(position) FROM feed_cursors),"
                       " (SELECT MAX(change_no) FROM plans),"
                       " (SELECT MAX(change_no) FROM assignments) FROM counter"));
    TRY(next_row(task));

    const int64_t plans = MAX(db_int(task, 4), db_int(task, 5));
    const int64_t last = MAX(MAX(db_int(task, 2), db_int(task, 3)), plans);
    *was_behind = db_int(task, 0) < last || db_int(task, 1) < plans;
    if (!*was_behind)
        return ST_OK;
    return db_query(task,
                    "UPDATE counter SET last_change = GREATEST(last_change, ?),"
                    " plans_change = GREATEST(plans_change, ?) WHERE id = 1",
                    sql_int(last), sql_int(plans));
}

enum status store_counter_renew(struct task *task, int64_t old_epoch, int64_t at_least)
{
    /* Random, so that one dump restored twice does not come to the same epoch twice. */
    return db_query(task, "UPDATE counter SET epoch = ? WHERE id = 1 AND epoch = ?",
                    sql_int(at_least + 1 + randombytes_random()), sql_int(old_epoch));
}
