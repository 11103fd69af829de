/* migrate.c: the command that brings the schema up to date. */
#include "store/migrate.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "resolve/cache_state.h"

static enum status renew_epoch(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    struct cache_state *cache_state = task->shared->cache_state;
    struct counter counter;

    TRY(store_counter_read(task, &counter));
    TRY(store_counter_renew(task, counter.epoch,
                            cache_state->epoch > counter.epoch ? cache_state->epoch
                                                               : counter.epoch));

    /* Not command_settle: the restored database knows nothing of who is running. */
    cache_mark_stale(cache_state);
    clock_sleep(CACHE_FRESH_NS);
    puts("everything cached from before the restore is void");
    return ST_OK;
}

static enum status run(struct invocation *invocation)
{
    int64_t from;

    TRY(store_migrate(&invocation->task, &from));
    if (from < store_schema_version())
        printf("migrated the schema from version %" PRId64 " to %" PRId64 "\n", from,
               store_schema_version());
    else
        printf("the schema is up to date, at version %" PRId64 "\n", from);
    return command_has(invocation, "restored") ? renew_epoch(invocation) : ST_OK;
}

const struct command migrate_command = {
    .name = "migrate",
    .summary = "Create the database's tables, or bring them up to date.",
    .flags = {
        { "restored", NULL, "The database was restored from a dump: void every cache." },
    },
    .needs = NEEDS_BACKENDS,
    .run = run,
};
