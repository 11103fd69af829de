/* main.c: parses the command line, sets up what the command needs, and runs it. */
#include <errno.h>
#include <mysql.h>
#include <pwd.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/breaker.h"
#include "base/log.h"
#include "cache/cache.h"
#include "cli/arguments.h"
#include "server/instance.h"
#include "server/listener.h"
#include "store/migrate.h"

extern const struct command worker_command;

/* Whoever can read the settings holds the database's password, and so may do anything. */
static struct caller operator(struct arena *arena)
{
    const struct passwd *user = getpwuid(getuid());
    const char *name = getenv("SUDO_USER") ? getenv("SUDO_USER") : user ? user->pw_name : "unknown";

    return (struct caller){
        .role = ROLE_ADMIN,
        .owner = SLICE("admin"),
        .name = text_format(arena, "%.64s (command line)",
                            slice_is_printable(slice_of(name)) ? name : "unknown"),
    };
}

/* There is no keeper for a moment when it changes hands. */
static bool is_running(const struct instance *instance)
{
    return segment_leader(instance->segment) != 0 ||
           worker_stats_sum(instance->shared.workers, clock_ns()).workers > 0;
}

static enum status join_instance(struct invocation *invocation, bool is_needed)
{
    struct task *task = &invocation->task;
    enum status status =
        instance_open(task->settings, SEGMENT_JOIN, task->error, &invocation->instance);

    if (is_needed &&
        (status == ST_NOT_FOUND || (status == ST_OK && !is_running(invocation->instance))))
        return error_set(task->error, ST_UNAVAILABLE,
                         "no instance of this release is running with these settings; "
                         "a change of listen, database_name or instance needs a restart");
    if (status != ST_OK && !is_needed)
        return instance_open(task->settings, SEGMENT_PRIVATE, task->error, &invocation->instance);
    return status;
}

static enum status set_up_needs(struct invocation *invocation, enum needs needs)
{
    struct task *task = &invocation->task;

    if (needs == NEEDS_NOTHING)
        return ST_OK;
    TRY(command_load_settings(invocation));
    if (needs == NEEDS_SETTINGS)
        return ST_OK;

    TRY(join_instance(invocation, needs == NEEDS_INSTANCE));
    invocation->caller = operator(task->arena);
    invocation->shared = invocation->instance->shared;
    if (!invocation->instance->is_shared)
        invocation->shared.bloom = NULL; /* Nobody would ask it, and filling it takes memory. */
    task->shared = &invocation->shared;
    task->db = db_new();
    task->cache = cache_new();
    db_set_timeout(task->db, DB_UNLIMITED_MS);

    /* A person wants to hear what is wrong now, not that it was wrong a moment ago. */
    if (needs != NEEDS_INSTANCE)
        invocation->shared.breakers = arena_new(task->arena, struct breakers, 1);
    return needs == NEEDS_SCHEMA ? store_check_schema(task) : ST_OK;
}

static enum status run(int argc, struct invocation *invocation)
{
    const struct command *command = &worker_command;

    if (argc > 1 || !listener_is(STDIN_FILENO))
        TRY(arguments_read(argc, invocation, &command));
    invocation->command = command;
    TRY(set_up_needs(invocation, command->needs));
    invocation->task.now = clock_now();
    TRY(arguments_blame(command, &invocation->task, command->run(invocation)));
    if (fflush(stdout) != 0 || ferror(stdout))
        return error_set(invocation->task.error, ST_UNAVAILABLE, "standard output: %s",
                         strerror(errno));
    return ST_OK;
}

int main(int argc, char **argv)
{
    struct arena arena = { 0 };
    struct error error = { 0 };
    struct invocation invocation = { .task = { .arena = &arena, .error = &error }, .argv = argv };

    INSIST(sodium_init() >= 0 && mysql_library_init(0, NULL, NULL) == 0);
    log_send_to(LOG_TO_NOWHERE);

    enum status status = run(argc, &invocation);
    fflush(stdout);
    if (status != ST_OK)
        fprintf(stderr, "runnel: %s\n", error.detail);

    db_free(invocation.task.db);
    cache_free(invocation.task.cache);
    instance_close(invocation.instance);
    settings_release(invocation.task.settings);
    arena_free(&arena);
    return status == ST_OK ? 0 : status == ST_INVALID ? 2 : 1;
}
