#include <stdio.h>

#include "base/metrics.h"
#include "cli/command.h"
#include "cli/table.h"
#include "links/view.h"
#include "server/instance.h"

static enum status run(struct invocation *invocation)
{
    const struct task *task = &invocation->task;
    const struct sight sight = view_sight(task->shared->view, task->now.ns);
    const struct census census = instance_census(invocation->instance, task->now.ns);
    json_object *status = json_root_object(task->arena);

    json_add_text(status, "segment",
                  text_format(task->arena, "/dev/shm%s", invocation->instance->name));
    json_add_int(status, "keeper", segment_leader(invocation->instance->segment));
    json_add_int(status, "workers", census.workers);
    json_add_int(status, "connections", census.connections);
    json_add_int(status, "parked", census.parked);

    json_object *follower = json_add_object(status, "follower");
    json_add_bool(follower, "fresh", sight.trust == TRUST_ALL);
    json_add_int(follower, "position", task->shared->view->position);
    json_add_bool(json_add_object(status, "filter"), "built", sight.built);

    json_object *counters = json_add_object(status, "counters");
#define ADD(id, name, help) json_add_int(counters, name, task->shared->metrics->count[METRIC_##id]);
    METRICS(ADD)
    command_print_json(status);
    return ST_OK;
}

const struct command status_command = {
    .name = "status",
    .summary = "Show the running instance's state and counters.",
    .flags = (const struct flag[]){ FLAG_JSON, { 0 } },
    .needs = NEEDS_INSTANCE,
    .run = run,
};
