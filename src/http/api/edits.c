/* edits.c: the API's routes that change many links at once, and the one that shows their jobs. */
#include "http/input.h"
#include "http/job_reply.h"
#include "http/routes.h"
#include "jobs/bulk_edit.h"
#include "links/alteration.h"
#include "links/selection.h"

static const char *const only_wait[] = { "wait", NULL };

static struct bulk_edit new_edit(struct exchange *x, bool dry_run)
{
    return (struct bulk_edit){ &x->caller, dry_run, JOB_NO_DEADLINE,
                               .result = json_root_object(x->task.arena) };
}

/* Checks the members of a body, and takes dryRun out of it. */
static enum status read_members(struct exchange *x, json_object *body, const char *const *known,
                                struct bulk_edit *edit)
{
    struct error *error = x->task.error;
    json_object *dry_run;

    TRY(json_expect_members(body, known, error));
    if (json_object_object_get_ex(body, "dryRun", &dry_run))
        TRY(error_blame(error, "dryRun", json_as_bool(dry_run, error, &edit->dry_run)));
    json_object_object_del(body, "dryRun");
    return ST_OK;
}

static enum status answer(struct exchange *x, const struct bulk_edit *edit)
{
    return edit->job.state == JOB_RUNNING ? job_reply_accepted(x, &edit->job, edit->result)
                                          : reply_json(x, 200, edit->result);
}

static void move_member(json_object *from, const char *name, json_object *to)
{
    json_object *value;

    if (json_object_object_get_ex(from, name, &value))
        json_object_object_add(to, name, json_object_get(value));
    json_object_object_del(from, name);
}

/* ids, and their domain, may stand in place of the filter that would hold them. */
static enum status gather_ids(struct exchange *x, json_object *body)
{
    const bool has_ids = json_object_object_get_ex(body, "ids", NULL);

    if (has_ids && json_object_object_get_ex(body, "filter", NULL))
        return error_in(x->task.error, "ids", ST_INVALID, "cannot be combined with a filter");
    if (!has_ids && json_object_object_get_ex(body, "domain", NULL))
        return error_in(x->task.error, "domain", ST_INVALID, "belongs in the filter");
    if (has_ids) {
        json_object *filter = json_add_object(body, "filter");

        move_member(body, "ids", filter);
        move_member(body, "domain", filter);
    }
    return ST_OK;
}

enum status handle_edit_links(struct exchange *x)
{
    static const char *const known[] = {
        "filter", "ids", "domain", ALTERATION_NAMES, "dryRun", NULL
    };
    struct bulk_edit edit = new_edit(x, true);
    json_object *body;

    TRY(input_expect(x, only_wait));
    TRY(job_reply_deadline(x, &edit.until_ns));

    /* Room for a link's fields, and for the ids. */
    TRY(input_json_links(x, 2 + SELECTION_IDS_MAX / JSON_ITEM_VALUES, &body));
    TRY(read_members(x, body, known, &edit));
    TRY(gather_ids(x, body));
    TRY(bulk_edit_links(&x->task, &edit, body));
    return answer(x, &edit);
}

enum status handle_ban(struct exchange *x)
{
    struct bulk_edit edit = new_edit(x, true);
    json_object *body;

    TRY(input_expect_none(x));
    TRY(input_json(x, &body));
    TRY(read_members(x, body, (const char *const[]){ SEARCH_NAMES, "dryRun", NULL }, &edit));
    TRY(bulk_edit_ban(&x->task, &edit, body));
    return answer(x, &edit);
}

enum status handle_rename_tag(struct exchange *x)
{
    struct bulk_edit edit = new_edit(x, false);
    struct slice name = { 0 };
    json_object *body;

    TRY(input_expect(x, only_wait));
    TRY(job_reply_deadline(x, &edit.until_ns));
    TRY(input_json(x, &body));
    TRY(read_members(x, body, (const char *const[]){ "name", "dryRun", NULL }, &edit));
    TRY(json_member_text(body, "name", x->task.error, &name));
    TRY(bulk_edit_rename_tag(&x->task, &edit, routes_argument(x, "{name}"), name));
    return answer(x, &edit);
}

enum status handle_remove_tag(struct exchange *x)
{
    struct bulk_edit edit = new_edit(x, false);

    TRY(input_expect(x, (const char *const[]){ "wait", "dryRun", NULL }));
    TRY(job_reply_deadline(x, &edit.until_ns));
    TRY(input_flag(x, "dryRun", &edit.dry_run));
    TRY(bulk_edit_remove_tag(&x->task, &edit, routes_argument(x, "{name}")));
    return answer(x, &edit);
}

enum status handle_get_job(struct exchange *x)
{
    json_object *object = json_root_object(x->task.arena);
    struct job_row job;

    TRY(input_expect_none(x));
    TRY(job_get(&x->task, &x->caller, routes_argument(x, "{id}"), &job));
    TRY(job_present(&x->task, &job, object));
    return reply_json(x, 200, object);
}
