#include "transfer/import/pace.h"

#include "store/checks.h"

/* Where one writer has come, more are likely to follow. */
#define COMPANY_NS (10 * NS_PER_S)

struct import_batch pace_batch(const struct pace *pace, int64_t now_ns)
{
    const struct import_batch small = { 80, 16 << 10 }, large = { 2000, 400 << 10 };

    return now_ns < pace->small_until_ns ? small : large;
}

struct paced_work {
    change_work_fn *work;
    void *context;
    int64_t found, left; /* The last change number, before the work and after it. */
};

static enum status run_work(struct task *task, struct change *change, void *context)
{
    struct paced_work *paced = context;

    paced->found = change_last_number(change);
    TRY(paced->work(task, change, paced->context));
    paced->left = change_last_number(change);
    return ST_OK;
}

/* Nobody waits for the link checker's changes. */
static bool has_company(struct task *task, struct change_range others)
{
    int64_t by_checker;

    return change_range_size(others) != 0 &&
           (store_check_changes_count(task, others, &by_checker) != ST_OK ||
            by_checker != change_range_size(others));
}

enum status pace_run_change(struct task *task, struct pace *pace, change_work_fn *work,
                            void *context)
{
    struct paced_work paced = { .work = work, .context = context };
    const int64_t until_ns = task->now.ns + COMPANY_NS;

    TRY(change_run(task, run_work, &paced));
    if (pace->last_change != 0 && pace->small_until_ns < until_ns &&
        has_company(task, (struct change_range){ pace->last_change, paced.found }))
        pace->small_until_ns = until_ns;
    pace->last_change = paced.left;
    return ST_OK;
}
