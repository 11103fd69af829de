#include "links/search.h"

#include <inttypes.h>

#include "links/change.h"
#include "links/present.h"
#include "links/query.h"

enum {
    BAN_STEP_LINKS = 200, /* In one change, for which other writers wait. */
    BAN_SAMPLE_LINKS = 20,
};

const char *const search_names[] = { SEARCH_NAMES, NULL };

struct slice *search_field(struct search *search, size_t index)
{
    struct slice *const fields[] = { &search->q,      &search->tag,  &search->owner,
                                     &search->domain, &search->host, &search->state };

    INSIST(index < COUNT_OF(fields));
    return fields[index];
}

static enum status read_cursor(struct task *task, struct slice cursor, struct place *out)
{
    *out = PLACE_TOP;
    if (cursor.len == 0)
        return ST_OK;
    if (!slice_to_int(slice_cut(&cursor, '_'), &out->created_ms) || !slice_to_int(cursor, &out->id))
        return error_set(task->error, ST_INVALID, "must be the \"next\" of an earlier page");
    return ST_OK;
}

static enum status read_limit(struct task *task, struct slice text, size_t *out)
{
    int64_t limit = SEARCH_PAGE_DEFAULT;

    if (text.len > 0 && (!slice_to_int(text, &limit) || limit < 1 || limit > SEARCH_PAGE_MAX))
        return error_set(task->error, ST_INVALID, "must be a number from 1 to %d", SEARCH_PAGE_MAX);
    *out = (size_t)limit;
    return ST_OK;
}

enum status search_links(struct task *task, const struct caller *caller,
                         const struct search *search, struct slice cursor, struct slice limit,
                         struct search_page *out)
{
    struct query query;
    struct place after;
    size_t size = 0;
    TRY(query_read(task, caller, search, &query));
    TRY(error_blame(task->error, "cursor", read_cursor(task, cursor, &after)));
    TRY(error_blame(task->error, "limit", read_limit(task, limit, &size)));

    struct places places;
    struct search_page page = { 0 };
    TRY(store_search(task, &query, after, size + 1, &places));
    if (places.count > size) {
        const struct place last = places.items[size - 1];
        page.next = text_format(task->arena, "%" PRId64 "_%" PRId64, last.created_ms, last.id);
        places.count = size;
    }
    TRY(store_search_fetch(task, &query, places, &page.links));
    *out = page;
    return ST_OK;
}

static void write_links(const struct task *task, const struct caller *caller, struct links links,
                        json_object *array)
{
    for (size_t i = 0; i < links.count; i++)
        present_link(task, caller, &links.items[i], json_add_object(array, NULL));
}

void search_write_page(const struct task *task, const struct caller *caller,
                       const struct search_page *page, json_object *object)
{
    write_links(task, caller, page->links, json_add_array(object, "items"));
    json_add_optional_text(object, "next", page->next);
}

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

/* Each step has an arena of its own, since any number of links may match. */
static enum status ban_all(struct task *task, struct ban *ban)
{
    enum status status;

    do {
        struct arena arena = { 0 };
        struct task step = *task;

        step.arena = &arena;
        status = ban_step(&step, ban);
        arena_free(&arena);
    } while (status == ST_OK && ban->places.count > 0);
    return status;
}

/* A list ignores a blank filter. Here, an unset variable in a script would widen the ban. */
static enum status expect_filters(struct error *error, struct search search)
{
    bool has_any = false;

    for (size_t i = 0; search_names[i]; i++) {
        const struct slice value = *search_field(&search, i);

        if (value.ptr && slice_trim(value).len == 0)
            return error_blame(error, search_names[i],
                               error_set(error, ST_INVALID, "is empty; fill it or leave it out"));
        has_any |= value.len > 0;
    }
    if (!has_any)
        return error_set(error, ST_INVALID,
                         "give at least one of q, tag, owner, domain, host and state");
    return ST_OK;
}

enum status search_ban(struct task *task, const struct caller *caller, const struct search *search,
                       bool dry_run, json_object *result)
{
    if (caller->role != ROLE_ADMIN)
        return error_set(task->error, ST_FORBIDDEN, "only an admin may disable links in bulk");
    TRY(expect_filters(task->error, *search));

    struct ban ban = { .caller = caller, .dry_run = dry_run, .after = PLACE_TOP };
    struct places newest;
    struct links sample;
    TRY(query_read(task, caller, search, &ban.query));
    TRY(store_search(task, &ban.query, PLACE_TOP, BAN_SAMPLE_LINKS, &newest));
    TRY(store_search_fetch(task, &ban.query, newest, &sample));
    TRY(ban_all(task, &ban));

    json_add_int(result, "matched", ban.matched);
    json_add_bool(result, "dryRun", dry_run);
    write_links(task, caller, sample, json_add_array(result, "sample"));
    return ST_OK;
}
