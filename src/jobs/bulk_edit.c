#include "jobs/bulk_edit.h"

#include "jobs/edit_job.h"
#include "links/present.h"
#include "links/tags.h"

enum { SAMPLE_LINKS = 20 };

static enum status write_result(struct task *task, const struct bulk_edit *edit,
                                struct links sample)
{
    json_object *job = json_root_object(task->arena);
    json_object_iter member;

    TRY(job_present(task, &edit->job, job));
    json_object_object_foreachC (json_object_object_get(job, "progress"), member)
        json_object_object_add(edit->result, member.key, json_object_get(member.val));
    present_links(task, edit->caller, sample, json_add_array(edit->result, "sample"));
    json_object_object_add(edit->result, "job", json_object_get(job));
    return ST_OK;
}

static enum status run(struct task *task, const struct job_kind *kind, struct bulk_edit *edit,
                       json_object *input)
{
    struct edit_plan plan;
    struct selection_page newest;
    struct links sample;

    if (edit->caller->role < ROLE_AUTHOR)
        return error_set(task->error, ST_FORBIDDEN, "only authors and admins may change links");
    json_add_bool(input, "dryRun", edit->dry_run);
    TRY(edit_job_plan(task, kind, edit->caller, input, &plan));
    TRY(selection_find(task, &plan.selection, POSITION_TOP, SAMPLE_LINKS, &newest));
    TRY(selection_links_at(task, &plan.selection, newest.positions, &sample));

    TRY(job_create(task, kind, edit->caller, input, edit_job_no_progress(&plan, task->arena),
                   &edit->job));
    TRY(runner_run(task, edit->until_ns, &edit->job));
    return write_result(task, edit, sample);
}

enum status bulk_edit_links(struct task *task, struct bulk_edit *edit, json_object *request)
{
    return run(task, &edit_job, edit, request);
}

enum status bulk_edit_ban(struct task *task, struct bulk_edit *edit, json_object *filter)
{
    json_object *input = json_root_object(task->arena);

    if (edit->caller->role != ROLE_ADMIN)
        return error_set(task->error, ST_FORBIDDEN, "only an admin may disable links in bulk");
    json_object_object_add(input, "filter", json_object_get(filter));
    return run(task, &ban_job, edit, input);
}

static enum status check_tag(struct task *task, const char *name, struct slice tag)
{
    return error_blame(task->error, name, tags_add(task, tag, &(struct link){ 0 }));
}

static json_object *removal_of(struct slice tag, struct arena *arena)
{
    json_object *request = json_root_object(arena);

    json_add_text(json_add_object(request, "filter"), SEARCH_TAG, tag);
    json_add_text(json_add_array(request, "removeTags"), NULL, tag);
    return request;
}

enum status bulk_edit_rename_tag(struct task *task, struct bulk_edit *edit, struct slice tag,
                                 struct slice new_name)
{
    json_object *request = removal_of(tag, task->arena);

    TRY(check_tag(task, "tag", tag));
    TRY(check_tag(task, "name", new_name));
    if (slice_equal(slice_trim(tag), slice_trim(new_name)))
        return error_in(task->error, "name", ST_INVALID, "is the tag's name already");
    json_add_text(json_add_array(request, "addTags"), NULL, new_name);
    return bulk_edit_links(task, edit, request);
}

enum status bulk_edit_remove_tag(struct task *task, struct bulk_edit *edit, struct slice tag)
{
    TRY(check_tag(task, "tag", tag));
    return bulk_edit_links(task, edit, removal_of(tag, task->arena));
}
