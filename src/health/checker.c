#include "health/checker.h"

#include <stdlib.h>
#include <sys/param.h>

#include "base/log.h"
#include "config/settings.h"
#include "health/check_rate.h"
#include "health/enrol.h"
#include "health/record.h"
#include "health/schedule.h"
#include "store/leases.h"

#define IDLE_NS NS_PER_S
#define ROUND_MAX_NS (250 * NS_PER_MS)
#define ROUND_MIN_NS (10 * NS_PER_MS)

enum {
    CHECKS_MAX = 128,
    CHECKS_PER_HOST_MAX = 4, /* Of its links. All but one have gone on to other hosts. */
    QUEUES_PER_ROUND = 32,
};

struct checker {
    struct lease lease;
    int64_t plan;
    struct enrolment enrolment;
    struct outage outage;
    struct outbound_pool *pool;
    struct check *checks[CHECKS_MAX]; /* The oldest first. */
    size_t count;
    int64_t next_round_ns;
};

static void drop_checks(struct checker *checker)
{
    outbound_pool_free(checker->pool);
    checker->pool = NULL;
    while (checker->count > 0)
        check_free(checker->checks[--checker->count]);
    checker->enrolment = (struct enrolment){ 0 };
}

static enum status record_ended(struct task *task, struct checker *checker)
{
    struct check *ended[RECORD_CHECKS_MAX];
    size_t count = 0, kept = 0, freed = 0;

    for (size_t i = 0; i < checker->count && count < RECORD_CHECKS_MAX; i++)
        if (checker->checks[i]->state == CHECK_ENDED)
            ended[count++] = checker->checks[i];
    if (count == 0)
        return ST_OK;
    TRY(record_checks(task, ended, count));
    for (size_t i = 0; i < checker->count; i++) {
        if (freed < count && checker->checks[i] == ended[freed])
            check_free(ended[freed++]);
        else
            checker->checks[kept++] = checker->checks[i];
    }
    checker->count = kept;
    return ST_OK;
}

static bool is_host_busy(const struct checker *checker, int64_t host)
{
    size_t of_its_links = 0;

    for (size_t i = 0; i < checker->count; i++) {
        if (checker->checks[i]->host == host && checker->checks[i]->state != CHECK_ENDED)
            return true;
        of_its_links += checker->checks[i]->row.queue.host == host;
    }
    return of_its_links >= CHECKS_PER_HOST_MAX;
}

static bool is_under_way(const struct checker *checker, int64_t link_id)
{
    for (size_t i = 0; i < checker->count; i++)
        if (checker->checks[i]->row.link_id == link_id)
            return true;
    return false;
}

/* Begins a check of the queue's first link that is due, or else puts the queue off. */
static enum status take_from(struct task *task, struct checker *checker, struct check_queue queue)
{
    const int64_t now_ms = task->now.unix_ms, wait_ns = check_rate_host_wait_ns(task, queue.host);
    struct check_rows head;

    if (wait_ns > NS_PER_S)
        return store_check_queue_defer(task, queue, now_ms + wait_ns / NS_PER_MS);
    TRY(store_check_queue_head(task, queue, CHECKS_PER_HOST_MAX, &head));
    if (head.count == 0 || head.items->due_ms > now_ms)
        return store_check_queue_defer(task, queue, now_ms);
    for (size_t i = 0; i < head.count && head.items[i].due_ms <= now_ms; i++) {
        if (!is_under_way(checker, head.items[i].link_id)) {
            checker->checks[checker->count++] = check_new(&head.items[i]);
            break;
        }
    }
    return ST_OK;
}

/* Short enough for a host to be asked as often as it may be, and for a round to record all that
 * check_rate lets end in it. */
static int64_t round_ns(const struct settings *settings)
{
    const int64_t for_host_ns = NS_PER_S / settings->check_host_rate / 2,
                  for_all_ns = NS_PER_S * RECORD_CHECKS_MAX / settings->check_rate / 2;

    return MAX(MIN(MIN(for_host_ns, for_all_ns), ROUND_MAX_NS), ROUND_MIN_NS);
}

/* It takes no more links than check_rate lets go in a round, so that each is chosen late. */
static enum status begin_checks(struct task *task, struct checker *checker)
{
    size_t most = (size_t)(task->settings->check_rate * round_ns(task->settings) / NS_PER_S) + 1;
    struct text busy_hosts = text_in(task->arena);
    struct check_queues due;

    for (size_t i = 0; i < checker->count; i++) {
        const struct check *check = checker->checks[i];

        most += check->state != CHECK_READY;
        if (check->state != CHECK_ENDED)
            sql_list_add(&busy_hosts, sql_int(check->host));
        if (is_host_busy(checker, check->row.queue.host))
            sql_list_add(&busy_hosts, sql_int(check->row.queue.host));
    }
    TRY(store_check_queues_due(task, &busy_hosts, QUEUES_PER_ROUND, &due));
    for (size_t i = 0; i < due.count && checker->count < MIN(most, CHECKS_MAX); i++)
        if (!is_host_busy(checker, due.items[i].host))
            TRY(take_from(task, checker, due.items[i]));
    return ST_OK;
}

/* Sends requests and takes their results. Returns early, with the time that is left, if none is in
 * flight. */
static int64_t run_checks(struct task *task, struct checker *checker, int64_t until_ns)
{
    struct task step = task_with_scratch(task);

    for (;; arena_reset(step.arena)) {
        struct outbound_result result;
        int64_t wait_ns = until_ns - clock_ns();
        bool is_asking = false;

        for (size_t i = 0; i < checker->count; i++) {
            step.now = clock_now();

            const int64_t due_ns = check_advance(&step, checker->checks[i], checker->pool);
            wait_ns = MIN(wait_ns, due_ns);
            is_asking |= checker->checks[i]->state == CHECK_ASKING;
        }
        if (!is_asking)
            return wait_ns;
        for (; outbound_next(checker->pool, wait_ns, step.arena, &result); wait_ns = 0) {
            step.now = clock_now();
            check_take_result(&step, result.tag, &result, &checker->outage);
        }
        if (clock_ns() >= until_ns)
            return 0;
    }
}

/* What fails in MariaDB is logged there, and is tried again in the next round. */
static int64_t work(struct task *task, struct checker *checker)
{
    if (!checker->pool) {
        checker->pool = outbound_pool_new();
        log_info("checker_started");
    }
    if (task->now.ns >= checker->next_round_ns) {
        (void)!record_ended(task, checker);
        (void)!enrol_step(task, &checker->enrolment);
        (void)!begin_checks(task, checker);
        checker->next_round_ns =
            clock_ns() + (checker->count > 0 ? round_ns(task->settings) : ROUND_MAX_NS);
    }
    return run_checks(task, checker, checker->next_round_ns);
}

int64_t checker_round(struct task *task, struct slice holder, struct checker **checker)
{
    if (!task->settings->check_links && !task->settings->fetch_titles) {
        checker_stop(task, checker);
        return IDLE_NS;
    }
    if (!*checker) {
        *checker = heap_zeroed(sizeof **checker);
        (*checker)->lease =
            (struct lease){ "checks", .holder = { strndup(holder.ptr, holder.len), holder.len } };
    }

    const int64_t plan = schedule_plan(task->settings);
    const bool holds_lease = lease_hold(task, &(*checker)->lease);
    if (!holds_lease || plan != (*checker)->plan)
        drop_checks(*checker);
    (*checker)->plan = plan;
    return holds_lease ? work(task, *checker) : IDLE_NS;
}

void checker_stop(struct task *task, struct checker **checker)
{
    if (!*checker)
        return;
    drop_checks(*checker);
    lease_release(task, &(*checker)->lease);
    free((char *)(*checker)->lease.holder.ptr);
    free(*checker);
    *checker = NULL;
}
