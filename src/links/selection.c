#include "links/selection.h"

#include <stdlib.h>

#include "links/edit.h"
#include "links/short_url.h"
#include "resolve/cache_state.h"
#include "search/find.h"

enum { ID_MAX_BYTES = 2000 };

/* A list ignores a blank filter. Here, an unset variable in a script would widen the edit. */
static enum status refuse_blank(struct error *error)
{
    return error_set(error, ST_INVALID, "is empty; fill it or leave it out");
}

static enum status read_value(struct task *task, json_object *value, struct slice *out)
{
    TRY(json_as_text(value, task->error, out));
    return slice_trim(*out).len > 0 ? ST_OK : refuse_blank(task->error);
}

static enum status add_filter(struct task *task, struct slice name, json_object *value,
                              struct form *filters)
{
    const bool is_list = slice_is(name, SEARCH_TAG) && json_object_is_type(value, json_type_array);
    const size_t count = is_list ? json_object_array_length(value) : 1;

    for (size_t i = 0; i < count; i++) {
        struct slice text;

        TRY(read_value(task, is_list ? json_object_array_get_idx(value, i) : value, &text));
        form_add(filters, name, text, task->arena);
    }
    return count > 0 ? ST_OK : refuse_blank(task->error);
}

static enum status read_filters(struct task *task, json_object *filter, struct form *out)
{
    json_object_iter member;

    TRY(json_expect_members(filter, (const char *const[]){ SEARCH_NAMES, NULL }, task->error));
    json_object_object_foreachC (filter, member)
        TRY(error_blame(task->error, member.key,
                        add_filter(task, slice_of(member.key), member.val, out)));
    if (out->count == 0)
        return error_set(
            task->error, ST_INVALID,
            "give at least one of q, tag, owner, team, domain, host, state and health");
    return ST_OK;
}

static enum status read_ids(struct task *task, json_object *ids, struct slices *out)
{
    TRY(json_as_array(ids, task->error, &out->count));
    if (out->count == 0 || out->count > SELECTION_IDS_MAX)
        return error_set(task->error, ST_INVALID, "must name 1 to %d links", SELECTION_IDS_MAX);
    out->items = arena_new(task->arena, struct slice, out->count);
    for (struct slice *id = out->items; id < out->items + out->count; id++)
        if (json_as_text(json_object_array_get_idx(ids, (size_t)(id - out->items)), task->error,
                         id) != ST_OK ||
            id->len == 0 || id->len > ID_MAX_BYTES || !slice_is_printable(*id))
            return error_set(task->error, ST_INVALID, "each must be a code or a short URL");
    return ST_OK;
}

static enum status read_named(struct task *task, json_object *filter, struct selection *out)
{
    struct error *error = task->error;
    struct slice host = { 0 };

    if (json_expect_members(filter, (const char *const[]){ "ids", "domain", NULL }, error) != ST_OK)
        return error_in(error, "ids", ST_INVALID, "can be combined only with domain");
    TRY(error_blame(error, "ids",
                    read_ids(task, json_object_object_get(filter, "ids"), &out->ids)));
    TRY(json_member_text(filter, "domain", error, &host));
    return error_blame(error, "domain", short_url_domain(task, host, &out->domain));
}

enum status selection_read(struct task *task, const struct caller *caller, json_object *filter,
                           struct selection *out)
{
    struct form filters = { 0 };

    *out = (struct selection){ .caller = caller };
    if (!json_object_is_type(filter, json_type_object))
        return error_in(task->error, "filter", ST_INVALID,
                        "must be an object with ids, or with the filters of a list");
    if (json_object_object_get_ex(filter, "ids", NULL))
        TRY(read_named(task, filter, out));
    else
        TRY(read_filters(task, filter, &filters));
    return filters_read(task, caller, filters, &out->query);
}

static enum status look_up_ids(struct task *task, const struct selection *selection,
                               struct selection_page *out)
{
    struct task step = task_with_scratch(task);

    for (size_t i = 0; i < selection->ids.count; i++, arena_reset(step.arena)) {
        const struct slice id = selection->ids.items[i];
        struct link_key key = { selection->domain, id };
        struct link link;

        short_url_key(&step, id, &key);
        const enum status status = edit_get(&step, selection->caller, key, &link);
        if (status == ST_NOT_FOUND) {
            *arena_append(task->arena, &out->unknown) = id;
            continue;
        }
        TRY(status);
        *arena_append(task->arena, &out->positions) = position_of(&link);
    }
    return ST_OK;
}

/* Two ids may be codes of one link. */
static void keep_distinct(struct list_positions *positions, struct list_position after,
                          size_t limit)
{
    size_t kept = 0;

    if (positions->count > 1)
        qsort(positions->items, positions->count, sizeof *positions->items, positions_newest_first);
    for (size_t i = 0; i < positions->count && kept < limit; i++)
        if (position_is_below(positions->items[i], after))
            after = positions->items[kept++] = positions->items[i];
    positions->count = kept;
}

enum status selection_find(struct task *task, const struct selection *selection,
                           struct list_position after, size_t limit, struct selection_page *out)
{
    *out = (struct selection_page){ 0 };
    if (selection->ids.count > 0) {
        TRY(look_up_ids(task, selection, out));
        keep_distinct(&out->positions, after, limit);
    } else {
        TRY(find_positions(task, &selection->query, after, limit, &out->positions));
    }
    out->is_last = out->positions.count < limit;
    return ST_OK;
}

enum status selection_links_at(struct task *task, const struct selection *selection,
                               struct list_positions positions, struct links *out)
{
    size_t kept = 0;

    TRY(find_links_at(task, &selection->query, positions, ALL_FIELDS, out));
    cache_apply_links(task->shared, *out);
    for (size_t i = 0; i < out->count; i++)
        if (caller_sees(selection->caller, &out->items[i]))
            out->items[kept++] = out->items[i];
    out->count = kept;
    return ST_OK;
}
