#include "events/imports.h"

#include "base/json.h"
#include "store/pending_events.h"

#define PERIOD_MS (10 * MS_PER_S)

static struct slice write_data(int64_t created, int64_t updated, struct arena *arena)
{
    json_object *data = json_root_object(arena);

    json_add_int(data, "created", created);
    json_add_int(data, "updated", updated);
    return json_write(data);
}

enum status imports_announce(struct task *task, struct imported batch)
{
    const int64_t stored = batch.created + batch.updated;
    const struct event_import run = {
        .after = event_id_of_change(batch.after_change),
        .until = event_id_of_change(batch.last_change),
        .at_ms = task->now.unix_ms,
        .is_large = batch.stored_before + stored > IMPORT_LINKS_ANNOUNCED,
    };
    const struct pending_event event = {
        EVENT_LINKS_IMPORTED,
        pending_period_end(task->now.unix_ms, PERIOD_MS),
        .data = write_data(batch.created, batch.updated, task->arena),
    };

    if (batch.last_change == batch.after_change)
        return ST_OK;
    TRY(store_event_import_add(task, run));
    return store_pending_add(task, &event, 1);
}

struct slice imports_merge(struct slice a, struct slice b, struct arena *arena)
{
    json_object *first = NULL, *second = NULL;
    struct error error;

    if (json_parse(a, 1, arena, &error, &first) != ST_OK ||
        json_parse(b, 1, arena, &error, &second) != ST_OK)
        return a;
    return write_data(json_get_int(first, "created") + json_get_int(second, "created"),
                      json_get_int(first, "updated") + json_get_int(second, "updated"), arena);
}
