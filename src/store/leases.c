#include "store/leases.h"

#define RENEW_NS NS_PER_S

/* A holder stops this long before its successor may start. */
#define MARGIN_NS NS_PER_S

static enum status take(struct task *task, const struct lease *lease)
{
    const struct sql_value duty = sql_bytes(slice_of(lease->duty));

    TRY(db_query(task,
                 "UPDATE leases SET holder = ?, until_at = " NOW_MS " + ?"
                 " WHERE duty = ? AND (holder = ? OR until_at < " NOW_MS ")",
                 sql_bytes(lease->holder), sql_int(LEASE_MS), duty, sql_bytes(lease->holder)));
    if (db_row_count(task) == 0)
        TRY(db_query(task, "INSERT IGNORE INTO leases VALUES (?, ?, " NOW_MS " + ?)", duty,
                     sql_bytes(lease->holder), sql_int(LEASE_MS)));
    return db_row_count(task) > 0 ? ST_OK : ST_CONFLICT;
}

bool lease_hold(struct task *task, struct lease *lease)
{
    const int64_t asked_ns = clock_ns();

    if (asked_ns >= lease->renew_ns) {
        lease->renew_ns = asked_ns + RENEW_NS;
        if (take(task, lease) == ST_OK)
            lease->until_ns = asked_ns + LEASE_MS * NS_PER_MS - MARGIN_NS;
    }
    return clock_ns() < lease->until_ns;
}

void lease_release(struct task *task, struct lease *lease)
{
    /* If this fails, the lease lapses by itself. */
    if (lease->until_ns != 0)
        (void)!db_query(task, "UPDATE leases SET until_at = 0 WHERE duty = ? AND holder = ?",
                        sql_bytes(slice_of(lease->duty)), sql_bytes(lease->holder));
    lease->until_ns = 0;
}
