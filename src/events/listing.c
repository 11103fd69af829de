#include "events/listing.h"

#include "base/number.h"
#include "events/event_json.h"
#include "events/publisher.h"
#include "events/reader.h"

enum { PAGE_DEFAULT = 100, PAGE_MAX = 500 };

enum status events_read_request(struct form form, struct error *error, struct event_request *out)
{
    *out = (struct event_request){ .after = form_value(form, "after"), .limit = PAGE_DEFAULT };
    for (size_t i = 0; i < form.count; i++) {
        unsigned types = 0;

        if (slice_is(form.fields[i].name, "type"))
            TRY(error_blame(error, "type", event_types_read(form.fields[i].value, error, &types)));
        out->types |= types;
    }
    out->types = out->types ?: ALL_EVENTS;
    return number_read("limit", form_value(form, "limit"), 1, PAGE_MAX, error, &out->limit);
}

static enum status read_cursor(struct slice after, struct error *error, int64_t *out)
{
    *out = after.len == 0 ? EVENTS_FROM_OLDEST : EVENTS_FROM_NOW;
    if (after.len > 0 && !slice_is(after, "now") && !event_id_read(after, out))
        return error_in(error, "after", ST_INVALID,
                        "must be the \"next\" of an earlier page, an event's id, or now");
    return ST_OK;
}

static enum status read_page(struct task *task, const struct event_query *query,
                             struct slice cursor, struct event_page *out)
{
    const enum status status = reader_read(task, query, out);

    if (status != ST_UNAVAILABLE && query->after >= 0 &&
        !slice_equal(cursor, event_id_write(query->after, out->epoch, task->arena)))
        return error_in(task->error, "after", ST_GONE,
                        "is of another database, or from before this one was restored");
    return status == ST_GONE ? error_blame(task->error, "after", status) : status;
}

enum status events_list(struct task *task, const struct caller *caller,
                        struct event_request request, json_object *page)
{
    struct event_query query = { caller, .types = request.types, .limit = (size_t)request.limit };
    json_object *items = json_add_array(page, "items");
    struct event_page found;
    bool is_behind;

    TRY(read_cursor(request.after, task->error, &query.after));

    /* So that a caller finds what has just happened. A read-only database still has a feed. */
    if (publisher_run(task, &is_behind) != ST_OK)
        is_behind = false;
    TRY(read_page(task, &query, request.after, &found));
    for (const struct event *e = found.events.items; e < found.events.items + found.events.count;
         e++)
        TRY(event_json_add(task, caller, e, event_id_write(e->id, found.epoch, task->arena),
                           items));
    json_add_text(page, "next", event_id_write(found.next, found.epoch, task->arena));
    json_add_bool(page, "more", found.has_more || is_behind);
    return ST_OK;
}
