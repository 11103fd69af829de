#include "store/claims.h"

enum status store_claim_insert(struct task *task, struct claim_row row, struct claim_row *holder)
{
    const enum status status =
        db_query(task, "INSERT INTO visit_claims (id, ticket, claimed_at) VALUES (?, ?, ?)",
                 sql_int(row.id), sql_optional(row.ticket), sql_int(row.claimed_ms));

    if (status != ST_CONFLICT)
        return status;
    TRY(db_query(task, "SELECT ticket, claimed_at FROM visit_claims WHERE id = ? FOR UPDATE",
                 sql_int(row.id)));
    if (!db_next(task))
        return error_set(task->error, ST_UNAVAILABLE, "a visit's claim came and went");
    *holder = (struct claim_row){ row.id, db_int(task, 0), db_int(task, 1) };
    return ST_CONFLICT;
}

enum status store_claim_replace(struct task *task, struct claim_row row)
{
    return db_query(task, "UPDATE visit_claims SET ticket = ?, claimed_at = ? WHERE id = ?",
                    sql_optional(row.ticket), sql_int(row.claimed_ms), sql_int(row.id));
}

enum status store_claim_delete(struct task *task, int64_t id, int64_t ticket)
{
    TRY(db_query(task, "DELETE FROM visit_claims WHERE id = ? AND ticket = ?", sql_int(id),
                 sql_int(ticket)));
    return db_row_count(task) == 1 ? ST_OK
                                   : error_set(task->error, ST_NOT_FOUND, "there is no such claim");
}

enum status store_claims_forget(struct task *task, int64_t before_ms)
{
    return db_query(task,
                    "DELETE FROM visit_claims WHERE claimed_at < ? ORDER BY claimed_at LIMIT 20000",
                    sql_int(before_ms));
}
