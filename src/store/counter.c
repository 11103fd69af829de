#include "store/counter.h"

#include <sodium.h>

enum status store_counter_next(struct task *task, struct counter *out)
{
    if (!db_next(task))
        return error_set(task->error, ST_UNAVAILABLE, "the table counter is empty");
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
    TRY(db_query(task, "SELECT l.newest FROM counter c, (SELECT MAX(change_no) newest FROM links) l"
                       " WHERE c.last_change < l.newest"));
    *was_behind = db_next(task);
    if (!*was_behind)
        return ST_OK;
    return db_query(task, "UPDATE counter SET last_change = GREATEST(last_change, ?) WHERE id = 1",
                    sql_int(db_int(task, 0)));
}

enum status store_counter_renew(struct task *task, int64_t old_epoch, int64_t at_least)
{
    /* Random, so that one dump restored twice does not come to the same epoch twice. */
    return db_query(task, "UPDATE counter SET epoch = ? WHERE id = 1 AND epoch = ?",
                    sql_int(at_least + 1 + randombytes_random()), sql_int(old_epoch));
}
