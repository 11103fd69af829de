/* The two ways to serve, and the way to tell them of new settings. */
#include <stdio.h>
#include <unistd.h>

#include "base/metrics.h"
#include "cli/command.h"
#include "server/master.h"
#include "server/worker.h"

static struct process process_of(const struct invocation *invocation)
{
    return (struct process){
        .listener = STDIN_FILENO,
        .config_path = invocation->config_path,
        .settings = settings_hold(invocation->task.settings),

    };
}

static enum status try_starting(struct process *process, struct error *error)
{
    TRY(instance_open(process->settings, SEGMENT_PRIVATE, error, &process->instance));
    return process_check_schema(process->settings, &process->instance->shared, error);
}

static enum status serve(struct invocation *invocation)
{
    struct process process = process_of(invocation);
    struct error *error = invocation->task.error;
    enum status status = command_has(invocation, "dry-run")
                             ? try_starting(&process, error)
                             : master_run(&process, command_value(invocation, "inherit"), error);

    process_release(&process);
    return status;
}

const struct command serve_command = {
    .name = "serve",
    .summary = "Listen for the web server, and keep the workers running.",
    .flags =
        (const struct flag[]){
            { "dry-run", NULL, "Only check that the settings and the schema allow a start." },
            { "inherit", "STATE", "Used by the master when SIGUSR2 has it become a new program." },
            { 0 },
        },
    .needs = NEEDS_SETTINGS,
    .run = serve,
};

static enum status work(struct invocation *invocation)
{
    struct process process = process_of(invocation);
    enum status status = process_prepare(&process, invocation->task.error);

    if (status == ST_OK)
        worker_run(&process);
    process_release(&process);
    return status;
}

/* Has no name: a web server starts it, with the socket on descriptor 0. */
const struct command worker_command = { .needs = NEEDS_SETTINGS, .run = work };

static enum status reload(struct invocation *invocation)
{
    const struct instance *instance = invocation->instance;
    _Atomic int64_t *done = &instance->shared.metrics->count[METRIC_RELOADS];
    const int64_t before = *done;

    instance->control->reloads++;
    clock_sleep(3 * SEGMENT_CHECK_NS);
    for (int wait = 0; *done == before && wait < 20; wait++)
        clock_sleep(SEGMENT_CHECK_NS);
    if (*done == before)
        return error_set(invocation->task.error, ST_UNAVAILABLE,
                         "the instance did not take up the settings: see its log");
    puts(instance_needs_restart(instance, invocation->task.settings)
             ? "reloaded, but the new sizes of shared memory need a restart"
             : "reloaded");
    return ST_OK;
}

const struct command reload_command = {
    .name = "reload",
    .summary = "Have the running instance take up changed settings and rules.",
    .needs = NEEDS_INSTANCE,
    .run = reload,
};
