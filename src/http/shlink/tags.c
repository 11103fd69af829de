/* tags.c: Shlink's routes for tags. A tag exists for as long as a link has it. */
#include <stdlib.h>

#include "http/input.h"
#include "http/job_reply.h"
#include "http/routes.h"
#include "http/shlink/errors.h"
#include "http/shlink/parameters.h"
#include "http/shlink/wire.h"
#include "jobs/bulk_edit.h"
#include "links/filters.h"
#include "links/tags.h"
#include "reports/tag_list.h"

/* A list ends after so many, in the order of their names. */
enum { TAGS_LISTED_MAX = 10000 };

enum tag_order { BY_NAME, BY_LINKS, BY_VISITS, BY_NON_BOT_VISITS };

static const char *const orders[] = { "tag", "shortUrlsCount", "visits", "nonBotVisits", NULL };

/* Those of one score stay in the order of their names. */
struct ranked_tag {
    int64_t score;
    const struct listed_tag *tag;
};

static int compare_ranks(const void *left, const void *right)
{
    const struct ranked_tag *a = left, *b = right;

    return (a->score > b->score) - (a->score < b->score) ?: (a->tag > b->tag) - (a->tag < b->tag);
}

static struct ranked_tag *rank(struct tag_list list, struct shlink_order order, struct arena *arena)
{
    struct ranked_tag *ranked = arena_new(arena, struct ranked_tag, list.count);

    for (size_t i = 0; i < list.count; i++) {
        const struct tag_sums sums = list.items[i].sums;
        const int64_t scores[] = { [BY_NAME] = (int64_t)i,
                                   [BY_LINKS] = sums.links,
                                   [BY_VISITS] = sums.counts.visits + sums.counts.bot_visits,
                                   [BY_NON_BOT_VISITS] = sums.counts.visits };

        ranked[i] = (struct ranked_tag){ scores[order.field] * (order.is_descending ? -1 : 1),
                                         &list.items[i] };
    }
    qsort(ranked, list.count, sizeof *ranked, compare_ranks);
    return ranked;
}

static void add_name(json_object *items, const struct listed_tag *tag)
{
    json_add_text(items, NULL, tag->name);
}

static void add_sums(json_object *items, const struct listed_tag *tag)
{
    json_object *item = json_add_object(items, NULL);

    json_add_text(item, "tag", tag->name);
    json_add_int(item, "shortUrlsCount", tag->sums.links);
    shlink_add_counts(item, "visitsSummary", tag->sums.counts);
}

static enum status list_tags(struct exchange *x,
                             void (*add)(json_object *items, const struct listed_tag *tag))
{
    const struct tag_search search = { .part = slice_trim(input_query(x, "searchTerm")),
                                       .limit = TAGS_LISTED_MAX };
    struct shlink_order order = { BY_NAME, false };
    struct shlink_page page;
    struct tag_list list;

    TRY(filters_check_value("searchTerm", search.part, x->task.error));
    TRY(shlink_order(x, orders, &order));
    TRY(shlink_page_read(x, "tags", SHLINK_ALL_ITEMS, TAGS_LISTED_MAX, &page));
    TRY(tag_list_find(&x->task, &x->caller, &search, &list));
    if (list.has_more && (order.field != BY_NAME || order.is_descending))
        return error_in(x->task.error, "orderBy", ST_INVALID,
                        "more than %d tags are too many for this order: give a searchTerm",
                        TAGS_LISTED_MAX);

    const struct ranked_tag *ranked = rank(list, order, x->task.arena);
    for (int64_t i = page.skip; i < page.skip + page.size && i < (int64_t)list.count; i++)
        add(page.items, ranked[i].tag);
    return shlink_page_reply(x, &page, (int64_t)list.count);
}

enum status shlink_list_tags(struct exchange *x)
{
    return list_tags(x, add_name);
}

enum status shlink_tag_stats(struct exchange *x)
{
    return list_tags(x, add_sums);
}

static struct bulk_edit new_edit(struct exchange *x, int64_t until_ns)
{
    return (struct bulk_edit){ &x->caller, .until_ns = until_ns,
                               .result = json_root_object(x->task.arena) };
}

static enum status check_outcome(struct exchange *x, const struct bulk_edit *edit)
{
    const int failed = json_object_get_int(json_object_object_get(edit->result, "failed"));

    if (failed > 0)
        return error_set(x->task.error, ST_CONFLICT, "%d links keep the tag: see the job %.*s",
                         failed, SLICE_ARG(edit->job.id));
    return ST_OK;
}

/* An edit that takes too long to wait for goes on as a job. */
static enum status answer(struct exchange *x, const struct bulk_edit *running)
{
    return running ? job_reply_accepted(x, &running->job, running->result) : reply_empty(x, 204);
}

static enum status read_name(struct exchange *x, json_object *body, const char *name,
                             struct slice *out)
{
    struct link link = { 0 };

    *out = SLICE("");
    TRY(json_member_text(body, name, x->task.error, out));
    TRY(error_blame(x->task.error, name, tags_add(&x->task, *out, &link)));
    *out = link.tags;
    return ST_OK;
}

static enum status expect_free_name(struct exchange *x, struct slice old_name,
                                    struct slice new_name)
{
    const enum status status = shlink_expect_tag(x, new_name);

    if (status != ST_OK)
        return status == ST_NOT_FOUND ? ST_OK : status;
    shlink_error_mention(x, "oldName", old_name);
    shlink_error_mention(x, "newName", new_name);
    return shlink_error_as(x, SHLINK_TAG_TAKEN,
                           error_set(x->task.error, ST_CONFLICT, "the tag '%.*s' exists already",
                                     SLICE_ARG(new_name)));
}

enum status shlink_rename_tag(struct exchange *x)
{
    struct slice old_name, new_name;
    json_object *body;
    int64_t until_ns;

    TRY(job_reply_deadline(x, &until_ns));
    TRY(shlink_body(x, false, &body));
    TRY(read_name(x, body, "oldName", &old_name));
    TRY(read_name(x, body, "newName", &new_name));
    TRY(shlink_tag(x, old_name));
    if (slice_equal(old_name, new_name))
        return answer(x, NULL);
    TRY(expect_free_name(x, old_name, new_name));

    struct bulk_edit edit = new_edit(x, until_ns);
    TRY(bulk_edit_rename_tag(&x->task, &edit, old_name, new_name));
    TRY(check_outcome(x, &edit));
    return answer(x, edit.job.state == JOB_RUNNING ? &edit : NULL);
}

enum status shlink_delete_tags(struct exchange *x)
{
    const struct bulk_edit *running = NULL;
    struct slices tags;
    int64_t until_ns;

    TRY(job_reply_deadline(x, &until_ns));
    TRY(shlink_list(x, "tags", &tags));
    for (size_t i = 0; i < tags.count; i++) {
        struct bulk_edit *edit = arena_new(x->task.arena, struct bulk_edit, 1);
        const enum status status = shlink_expect_tag(x, tags.items[i]);

        if (status == ST_NOT_FOUND)
            continue;
        TRY(status);
        *edit = new_edit(x, until_ns);
        TRY(bulk_edit_remove_tag(&x->task, edit, tags.items[i]));
        TRY(check_outcome(x, edit));
        running = edit->job.state == JOB_RUNNING ? edit : running;
    }
    return answer(x, running);
}
