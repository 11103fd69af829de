#include "links/ban.h"

#include "links/change.h"
#include "links/present.h"
#include "links/query.h"

enum {
    BAN_STEP_LINKS = 200, /* In one change, for which other writers wait. */
    BAN_SAMPLE_LINKS = 20,
};

struct ban {
    const struct caller *caller;
    struct query query;
    bool dry_run;
    struct place after;
    struct places places; /* Of the step at hand. */
    int64_t matched;
};

static enum status ban_places(struct task *task, struct change *change, void *context)
{
    const struct ban *ban = context;
    struct links links;

    TRY(store_search_fetch(task, &ban->query, ban->places, &links));
    struct link *banned = arena_new(task->arena, struct link, links.count);
    for (size_t i = 0; i < links.count; i++) {
        banned[i] = links.items[i];
        banned[i].disabled = banned[i].banned = true;
        TRY(change_update(task, change, ban->caller, "ban", &links.items[i], &banned[i]));
    }
    return ST_OK;
}

static enum status ban_step(struct task *task, struct ban *ban)
{
    const size_t limit = ban->dry_run ? SEARCH_PAGE_MAX : BAN_STEP_LINKS;

    TRY(store_search(task, &ban->query, ban->after, limit, &ban->places));
    if (ban->places.count == 0)
        return ST_OK;
    ban->after = ban->places.items[ban->places.count - 1];
    ban->matched += (int64_t)ban->places.count;
    return ban->dry_run ? ST_OK : change_run(task, ban_places, ban);
}

static enum status ban_all(struct task *task, struct ban *ban)
{
    struct task step = task_with_scratch(task);

    do {
        arena_reset(step.arena);
        TRY(ban_step(&step, ban));
    } while (ban->places.count > 0);
    return ST_OK;
}

/* A list ignores a blank filter. Here, an unset variable in a script would widen the ban. */
static enum status expect_filters(struct error *error, struct form filters)
{
    bool has_any = false;

    for (size_t i = 0; i < filters.count; i++) {
        const struct form_field field = filters.fields[i];

        if (search_is_filter(field.name) && slice_trim(field.value).len == 0)
            return error_in(error, field.name.ptr, ST_INVALID, "is empty; fill it or leave it out");
        has_any |= search_is_filter(field.name);
    }
    if (!has_any)
        return error_set(error, ST_INVALID,
                         "give at least one of q, tag, owner, domain, host and state");
    return ST_OK;
}

enum status ban_links(struct task *task, const struct caller *caller, struct form filters,
                      bool dry_run, json_object *result)
{
    if (caller->role != ROLE_ADMIN)
        return error_set(task->error, ST_FORBIDDEN, "only an admin may disable links in bulk");
    TRY(expect_filters(task->error, filters));

    struct ban ban = { .caller = caller, .dry_run = dry_run, .after = PLACE_TOP };
    struct places newest;
    struct links sample;
    TRY(query_read(task, caller, filters, &ban.query));
    TRY(store_search(task, &ban.query, PLACE_TOP, BAN_SAMPLE_LINKS, &newest));
    TRY(store_search_fetch(task, &ban.query, newest, &sample));
    TRY(ban_all(task, &ban));

    json_add_int(result, "matched", ban.matched);
    json_add_bool(result, "dryRun", dry_run);
    present_links(task, caller, sample, json_add_array(result, "sample"));
    return ST_OK;
}
