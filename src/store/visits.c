#include "store/visits.h"

#include <stdlib.h>

enum { TOTALS_PER_STATEMENT = 5000 };

static int by_link(const void *a, const void *b)
{
    const struct visit_total *left = a;
    const struct visit_total *right = b;

    return (left->link_id > right->link_id) - (left->link_id < right->link_id);
}

static enum status add_totals(struct task *task, const struct visit_total *totals, size_t count)
{
    struct text statement = text_in(task->arena);

    text_str(&statement, "INSERT INTO link_visits (link_id, visits, bot_visits) VALUES ");
    for (size_t i = 0; i < count; i++)
        sql_add(&statement, i == 0 ? "(?,?,?)" : ",(?,?,?)", sql_int(totals[i].link_id),
                sql_int(totals[i].visits), sql_int(totals[i].bot_visits));
    text_str(&statement, " ON DUPLICATE KEY UPDATE visits = visits + VALUE(visits),"
                         " bot_visits = bot_visits + VALUE(bot_visits)");
    return db_run(task, text_slice(&statement));
}

enum status store_visits_add(struct task *task, struct visit_total *totals, size_t count)
{
    if (count > 1)
        qsort(totals, count, sizeof *totals, by_link);
    for (size_t done = 0; done < count; done += TOTALS_PER_STATEMENT)
        TRY(add_totals(task, totals + done,
                       count - done < TOTALS_PER_STATEMENT ? count - done : TOTALS_PER_STATEMENT));
    return ST_OK;
}

enum status store_visits_claim_batch(struct task *task, int64_t buffer_id, int64_t batch)
{
    /* This waits for the row if a dead keeper's commit is still under way. */
    TRY(db_query(task,
                 "INSERT INTO visit_batches (buffer_id, batch, written_at) VALUES (?, 0, 0)"
                 " ON DUPLICATE KEY UPDATE batch = batch",
                 sql_int(buffer_id)));
    TRY(db_query(task,
                 "UPDATE visit_batches SET batch = ?, written_at = ?"
                 " WHERE buffer_id = ? AND batch < ?",
                 sql_int(batch), sql_int(task->now.unix_ms), sql_int(buffer_id), sql_int(batch)));
    if (db_row_count(task) == 0)
        return error_set(task->error, ST_CONFLICT, "these visits have been written already");
    return ST_OK;
}

enum status store_visits_forget_buffers(struct task *task, int64_t before_ms)
{
    return db_query(task, "DELETE FROM visit_batches WHERE written_at < ?", sql_int(before_ms));
}
