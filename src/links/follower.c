#include "links/follower.h"

#include "base/log.h"

enum { STAMPS_PER_ROUND = 10000 };

/* Together under VIEW_FRESH_NS, so that a hung MariaDB is known to be failing before the view goes
 * stale, and no cached link waits on it. */
#define POLL_INTERVAL_NS (200 * NS_PER_MS)
enum { POLL_PATIENCE_MS = 650 };

#define SCAN_IDLE_NS (100 * NS_PER_MS)
enum { SCAN_PATIENCE_MS = 30000 };

static bool has_gone_back(const struct view *view, struct counter counter)
{
    return counter.epoch < view->epoch ||
           (counter.epoch == view->epoch && counter.last_change < view->position);
}

static enum status read_counter(struct task *task, struct counter *counter)
{
    struct view *view = task->shared->view;

    db_set_patience(task->db, POLL_PATIENCE_MS);
    enum status status = store_counter_read(task, counter);
    db_set_patience(task->db, 0);
    TRY(status);

    view->failed_ns = 0;
    if (has_gone_back(view, *counter)) {
        view_doubt(view);
        log_warning("database_went_back", log_int("followed_to", view->position),
                    log_int("now_at", counter->last_change));
        TRY(store_counter_renew(task, counter->epoch, view->epoch));
        TRY(store_counter_read(task, counter));
    }
    if (counter->epoch != view->epoch)
        view_restart(view, *counter);
    return ST_OK;
}

static enum status poll_once(struct task *task, bool *caught_up)
{
    struct view *view = task->shared->view;
    struct counter counter;

    TRY(read_counter(task, &counter));
    view_note_keys(view, counter.keys_change);

    int64_t reached = counter.last_change;
    if (view->position < reached) {
        struct link_stamp stamp = { 0 };
        TRY(store_stamps(task, STAMPS_BY_CHANGE, view->position, STAMPS_PER_ROUND));
        while (store_next_stamp(task, &stamp))
            view_note(task->shared, &stamp);
        if (db_row_count(task) == STAMPS_PER_ROUND && stamp.change < reached)
            reached = stamp.change;
        view->position = reached;
    }
    *caught_up = reached == counter.last_change;
    return ST_OK;
}

int64_t follower_poll(struct task *task)
{
    struct view *view = task->shared->view;
    bool caught_up;

    if (poll_once(task, &caught_up) != ST_OK)
        view->failed_ns = clock_ns();
    else if (caught_up)
        view->polled_ns = task->now.ns;
    else
        return 0;
    return POLL_INTERVAL_NS;
}

int64_t follower_scan(struct task *task)
{
    struct view *view = task->shared->view;
    const int64_t epoch = view->epoch;
    struct link_stamp stamp = { 0 };

    if (epoch == 0 || view->built_epoch == epoch)
        return SCAN_IDLE_NS;
    if (view->scanning_epoch != epoch) {
        view->scanned_id = 0;
        view->scanning_epoch = epoch;
    }

    db_set_patience(task->db, SCAN_PATIENCE_MS);
    if (store_stamps(task, STAMPS_BY_ID, view->scanned_id, STAMPS_PER_ROUND) != ST_OK)
        return SCAN_IDLE_NS;
    while (view->epoch == epoch && store_next_stamp(task, &stamp))
        view_note(task->shared, &stamp);
    view->scanned_id = stamp.id;

    if (db_row_count(task) < STAMPS_PER_ROUND || stamp.id >= view->start) {
        view->built_epoch = epoch;
        log_info("filter_built", log_int("last_change", view->position));
    }
    return 0;
}
