#include "events/event_json.h"

#include <inttypes.h>

#include "config/settings.h"
#include "links/short_url.h"
#include "store/visits/counted.h"

enum { EPOCH_MASK = 0xffffff, ID_DIGITS = 16, EPOCH_DIGITS = 6 };

struct slice event_id_write(int64_t id, int64_t epoch, struct arena *arena)
{
    return text_format(arena, "evt_%0*" PRId64 "_%0*" PRIx64, ID_DIGITS, id, EPOCH_DIGITS,
                       (uint64_t)epoch & EPOCH_MASK);
}

bool event_id_read(struct slice text, int64_t *out)
{
    const struct slice prefix = slice_cut(&text, '_'), digits = slice_cut(&text, '_');

    return slice_is(prefix, "evt") && digits.len == ID_DIGITS && slice_is_digits(digits) &&
           slice_to_int(digits, out) && text.len == EPOCH_DIGITS && slice_is_alnum(text, "");
}

enum status event_types_read(struct slice names, struct error *error, unsigned *out)
{
#define AS_LISTED(id, name) ", " name
    static const char listed[] = EVENT_TYPES(AS_LISTED);

    *out = 0;
    for (struct slice line, name; slice_next_line(&names, &line);) {
        while (slice_next_item(&line, ',', &name)) {
            if (!event_type_find(name))
                return error_set(error, ST_INVALID, "'%.*s' is not among %s", SLICE_BRIEF(name),
                                 listed + strlen(", "));
            *out |= event_type_find(name);
        }
    }
    return ST_OK;
}

static void add_link_name(const struct task *task, struct link_key key, json_object *object)
{
    json_add_text(object, "id", key.code);
    json_add_text(object, "shortUrl", short_url_of(task, key));
    json_add_text(object, "domain",
                  key.domain.len > 0 ? key.domain : task->settings->served.first->host);
}

static enum status read_counted_links(struct task *task, const struct counted *counted,
                                      struct links *out)
{
    int64_t ids[COUNTED_LINKS_MAX];

    for (size_t i = 0; i < counted->count; i++)
        ids[i] = counted->items[i].link_id;
    TRY(store_links_by_id(task, FOR_SEARCH, ids, counted->count, out));
    links_sort_by_id(*out);
    return ST_OK;
}

/* Whoever sees only some links is given the sums of those. *out is empty if there are none. */
static enum status write_counted(struct task *task, const struct caller *caller, struct slice bytes,
                                 struct slice *out)
{
    const struct counted counted = counted_read(bytes, task->arena);
    const bool sees_all = caller->role != ROLE_AUTHOR && caller->domains.len == 0;
    json_object *data = json_root_object(task->arena), *items = json_add_array(data, "links");
    struct visit_total shown = { 0 };
    int64_t unlisted = counted.visits + counted.bot_visits;
    struct links links;

    TRY(read_counted_links(task, &counted, &links));
    for (const struct visit_total *t = counted.items; t < counted.items + counted.count; t++) {
        const struct link *link = links_find_id(links, t->link_id);

        unlisted -= t->visits + t->bot_visits;
        if (!link || !caller_sees(caller, link))
            continue;

        json_object *item = json_add_object(items, NULL);
        add_link_name(task, link->key, item);
        json_add_int(item, "visits", t->visits);
        json_add_int(item, "botVisits", t->bot_visits);
        shown.visits += t->visits;
        shown.bot_visits += t->bot_visits;
    }
    json_add_int(data, "visits", sees_all ? counted.visits : shown.visits);
    json_add_int(data, "botVisits", sees_all ? counted.bot_visits : shown.bot_visits);
    json_add_bool(data, "complete", unlisted == 0);
    *out = sees_all || json_object_array_length(items) > 0 ? json_write(data) : SLICE("");
    return ST_OK;
}

static enum status write_data(struct task *task, const struct caller *caller,
                              const struct event *event, struct slice *out)
{
    *out = event->data;
    if (event->type == EVENT_VISITS_COUNTED)
        return write_counted(task, caller, event->data, out);
    if (event->data.len == 0 || (event->is_protected && !caller_sees_protected(caller))) {
        json_object *data = json_root_object(task->arena);

        add_link_name(task, event->key, data);
        json_add_bool(data, "withheld", true);
        *out = json_write(data);
    }
    return ST_OK;
}

enum status event_json_add(struct task *task, const struct caller *caller,
                           const struct event *event, struct slice id, json_object *items)
{
    struct task step = task_with_scratch(task);
    struct slice data;

    TRY(write_data(&step, caller, event, &data));
    if (data.len > 0) {
        json_object *item = json_add_object(items, NULL);

        json_add_text(item, "id", id);
        json_add_str(item, "type", event_type_name(event->type));
        json_add_time(item, "timestamp", event->at_ms);
        json_add_written(item, "data", data);
    }
    arena_free(step.arena);
    return ST_OK;
}
