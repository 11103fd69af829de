/* events.c: the command that prints the feed of events. */
#include <stdio.h>

#include "cli/command.h"
#include "events/listing.h"

#define FOLLOW_INTERVAL_NS (500 * NS_PER_MS)

static enum status run_events(struct invocation *invocation)
{
    struct task step = task_with_scratch(&invocation->task);
    struct event_request request;
    char next[64];

    TRY(events_read_request(command_flags(invocation), step.error, &request));
    for (;; arena_reset(step.arena), step.now = clock_now()) {
        json_object *page = json_root_object(step.arena);

        TRY(events_list(&step, &invocation->caller, request, page));

        json_object *items = json_object_object_get(page, "items");
        for (size_t i = 0; i < json_object_array_length(items); i++)
            puts(json_write(json_object_array_get_idx(items, i)).ptr);
        if (fflush(stdout) != 0)
            return error_set(step.error, ST_UNAVAILABLE, "cannot write: %s", strerror(errno));
        snprintf(next, sizeof next, "%s", json_get_text(page, "next").ptr);
        request.after = slice_of(next);
        if (json_object_get_boolean(json_object_object_get(page, "more")))
            continue;
        if (!command_has(invocation, "follow"))
            return ST_OK;
        clock_sleep(FOLLOW_INTERVAL_NS);
    }
}

const struct command events_command = {
    .name = "events",
    .summary = "Print the events, the oldest first, each as a line of JSON.",
    .flags = {
        { "after", "ID", "Begin after this event, or give now to skip the past." },
        { "type", "TYPE", "Only this type, such as link.broken. May be repeated." },
        { "follow", NULL, "Go on printing new events as they happen." },
    },
    .needs = NEEDS_SCHEMA,
    .run = run_events,
};
