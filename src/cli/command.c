#include "cli/command.h"

#include <stdio.h>
#include <string.h>

#include "links/view.h"
#include "server/instance.h"
#include "store/instances.h"

static const struct flag_value *last_given(const struct invocation *invocation, const char *flag)
{
    for (size_t i = invocation->given_count; i > 0; i--)
        if (strcmp(invocation->given[i - 1].name, flag) == 0)
            return &invocation->given[i - 1];
    return NULL;
}

bool command_has(const struct invocation *invocation, const char *flag)
{
    return last_given(invocation, flag) != NULL;
}

struct slice command_value(const struct invocation *invocation, const char *flag)
{
    const struct flag_value *given = last_given(invocation, flag);

    return given ? given->value : SLICE("");
}

/* An instance that this process could not tell directly either polls within VIEW_FRESH_NS, or
 * stops trusting its caches. */
void command_settle(struct invocation *invocation)
{
    const struct instance *instance = invocation->instance;
    struct task task = task_quiet(&invocation->task);
    struct slice peer;

    struct slice told = instance->is_shared ? instance_full_name(instance, task.arena) : SLICE("");
    if (store_instance_peer(&task, told, &peer) != ST_OK || peer.len > 0)
        clock_sleep(VIEW_FRESH_NS);
}

void command_print_json(json_object *document)
{
    puts(json_write(document).ptr);
}
