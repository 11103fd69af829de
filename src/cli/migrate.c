/* migrate.c: the command that brings the schema up to date. */
#include "store/migrate.h"

#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "reports/summariser.h"
#include "resolve/cache_state.h"
#include "search/indexer.h"
#include "store/instances.h"
#include "store/old_index.h"
#include "store/spellings.h"
#include "store/visits/old_days.h"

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

/* Releases before schema 16 could set it back when two Galera nodes took writes. */
static enum status mend_counter(struct task *task)
{
    bool was_behind;

    TRY(store_counter_mend(task, &was_behind));
    if (was_behind)
        puts("the counter of changes had been set back, and has been repaired");
    return ST_OK;
}

static enum status drop_old_index(struct task *task)
{
    struct slice older;

    TRY(store_instance_older_than(task, OLD_INDEX_NEEDLESS_FROM, &older));
    if (older.len > 0)
        return error_set(task->error, ST_CONFLICT,
                         "the instance %s runs an earlier release, which needs the old search "
                         "index: upgrade or stop it, and try again in %d s",
                         older.ptr, INSTANCE_ALIVE_MS / (int)MS_PER_S);
    TRY(summariser_rebuild(task));
    TRY(old_index_drop(task));
    puts("the old search index is gone, and earlier releases can no longer use this database");
    return ST_OK;
}

static enum status mention_old_index(struct task *task)
{
    struct counter counter;

    TRY(store_counter_read(task, &counter));
    if (counter.has_old_index)
        puts("the old search index is kept for earlier releases, and slows writes: once you will "
             "not go back to one, run `runnel migrate --drop-old-index`");
    return ST_OK;
}

static enum status fill_spellings(struct task *task)
{
    struct task step = task_with_scratch(task);
    int64_t after_id = 0;

    do {
        arena_reset(step.arena);
        TRY(store_spellings_fill(&step, &after_id));
    } while (after_id != 0);
    return ST_OK;
}

/* The schema is ready without this, and the keeper would do it in time. */
static void catch_up(struct task *task)
{
    if (indexer_catch_up(task) != ST_OK || summariser_catch_up(task) != ST_OK ||
        old_days_copy_all(task) != ST_OK || fill_spellings(task) != ST_OK)
        fprintf(stderr, "runnel: searches and reports are not up to date yet: %s\n",
                task->error->detail);
}

static enum status run(struct invocation *invocation)
{
    struct task *task = &invocation->task;
    int64_t from;

    TRY(store_migrate(task, &from));
    if (from == 0)
        TRY(old_index_drop(task));
    if (from < store_schema_version())
        printf("migrated the schema from version %" PRId64 " to %" PRId64 "\n", from,
               store_schema_version());
    else
        printf("the schema is up to date, at version %" PRId64 "\n", from);
    TRY(mend_counter(task));
    fflush(stdout);
    if (command_has(invocation, "restored"))
        TRY(renew_epoch(invocation));
    if (command_has(invocation, "reindex")) {
        TRY(indexer_rebuild(task));
        TRY(summariser_rebuild(task));
    }
    catch_up(task);
    return (command_has(invocation, "drop-old-index") ? drop_old_index : mention_old_index)(task);
}

const struct command migrate_command = {
    .name = "migrate",
    .summary = "Create the database's tables, or bring them and their indexes up to date.",
    .flags = {
        { "restored", NULL, "The database was restored from a dump: void every cache." },
        { "drop-old-index", NULL, "Drop the search index and the copy of visits that only earlier releases read, which shuts them out." },
        { "reindex", NULL, "Build the indexes of searches and reports again, as after changing links with SQL." },
    },
    .needs = NEEDS_BACKENDS,
    .run = run,
};
