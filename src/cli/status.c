/* status.c: `runnel status` prints the status report, for a person or for a script. */
#include <stdio.h>

#include "base/text.h"
#include "cli/command.h"
#include "cli/text_table.h"
#include "http/ops/status_report.h"
#include "server/instance.h"

/* NULL if there is nothing there. */
static json_object *part(json_object *report, const char *pointer)
{
    json_object *value = NULL;

    json_pointer_get(report, pointer, &value);
    return value;
}

static void print_summary(struct arena *arena, json_object *report)
{
    static const struct {
        const char *label, *pointer;
    } lines[] = {
        { "status", "/status" },
        { "because", "/reason" },
        { "version", "/version" },
        { "shared memory", "/segment" },
        { "workers", "/workers" },
        { "keeper's process", "/keeper" },
        { "connections", "/connections" },
        { "parked requests", "/parked" },
        { "last change followed", "/follower/position" },
        { "seconds since that poll", "/follower/lagSeconds" },
        { "other instances", "/follower/hasPeers" },
        { "filter built", "/filter/built" },
        { "filter scanned up to", "/filter/scanned" },
        { "unwritten visits", "/visitBacklog" },
        { "evicted buckets", "/limiter/evictions" },
    };
    json_object *summary = json_root_object(arena);

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        json_object_object_add(summary, lines[i].label,
                               json_object_get(part(report, lines[i].pointer)));
    table_print_members(arena, summary);
}

/* Leaves out the rows that count nothing, and the table if that is all of them. */
static void print_rows(struct arena *arena, json_object *rows, const char *const *columns)
{
    json_object *kept = json_root_array(arena);

    for (size_t i = 0; i < json_object_array_length(rows); i++) {
        json_object *row = json_object_array_get_idx(rows, i), *count = part(row, "/count");
        if (!count || json_object_get_int64(count) > 0)
            json_object_array_add(kept, json_object_get(row));
    }
    if (json_object_array_length(kept) > 0) {
        putchar('\n');
        table_print_objects(arena, kept, columns);
    }
}

static void print_latency(struct arena *arena, json_object *buckets, int64_t total)
{
    json_object *rows = json_root_array(arena);
    int64_t count = 0;

    for (size_t i = 0; count < total; i++) {
        json_object *bucket = json_object_array_get_idx(buckets, i);
        json_object *row = json_add_object(rows, NULL);

        count = json_object_get_int64(part(bucket, "/count"));
        json_add_str(row, "withinSeconds", json_object_get_string(part(bucket, "/le")));
        json_add_int(row, "count", count);
        json_add_text(row, "share",
                      text_format(arena, "%5.1f%%", 100 * (double)count / (double)total));
    }
    print_rows(arena, rows, (const char *[]){ "withinSeconds", "count", "share", NULL });
}

static void print_counters(struct arena *arena, json_object *counters)
{
    json_object *rows = json_root_array(arena);
    json_object_iter counter;

    json_object_object_foreachC (counters, counter) {
        json_object *row = json_add_object(rows, NULL);
        json_add_str(row, "counter", counter.key);
        json_add_int(row, "count", json_object_get_int64(counter.val));
    }
    print_rows(arena, rows, (const char *[]){ "counter", "count", NULL });
}

static void print_report(struct arena *arena, json_object *report)
{
    print_summary(arena, report);
    print_rows(arena, part(report, "/backends"), (const char *[]){ "kind", "server", "up", NULL });
    print_rows(arena, part(report, "/requests"),
               (const char *[]){ "method", "route", "status", "count", NULL });
    print_latency(arena, part(report, "/latency/buckets"),
                  json_object_get_int64(part(report, "/latency/count")));
    print_rows(arena, part(report, "/limiter/decisions"),
               (const char *[]){ "kind", "rule", "decision", "count", NULL });
    print_counters(arena, part(report, "/counters"));
}

static enum status run(struct invocation *invocation)
{
    const struct instance *instance = invocation->instance;
    struct arena *arena = invocation->task.arena;
    json_object *report = status_report_build(&invocation->task);

    json_add_text(report, "segment", text_format(arena, "/dev/shm%s", instance->name));
    json_add_int(report, "keeper", segment_leader(instance->segment));
    if (command_has(invocation, "json"))
        command_print_json(report);
    else
        print_report(arena, report);
    return ST_OK;
}

const struct command status_command = {
    .name = "status",
    .summary = "Show the running instance's state and counters.",
    .flags = { FLAG_JSON },
    .needs = NEEDS_INSTANCE,
    .run = run,
};
