/* uploads.c: the API's routes that take a large file in pieces, and import it as a job. */
#include "http/input.h"
#include "http/job_reply.h"
#include "http/routes.h"
#include "http/stream.h"
#include "jobs/import_job.h"
#include "jobs/upload_reader.h"
#include "transfer/import/preview.h"
#include "transfer/link_csv.h"

static enum status find_upload(struct exchange *x, struct upload *out)
{
    return upload_get(&x->task, &x->caller, routes_argument(x, "{id}"), out);
}

static enum status reply_upload(struct exchange *x, int status, const struct upload *upload)
{
    json_object *object = json_root_object(x->task.arena);

    TRY(upload_present(&x->task, upload, object));
    return reply_json(x, status, object);
}

enum status handle_create_upload(struct exchange *x)
{
    struct error *error = x->task.error;
    struct slice name = SLICE("");
    struct upload upload;
    json_object *body;
    int64_t size_bytes;

    TRY(input_expect_none(x));
    TRY(input_json(x, &body));
    TRY(json_expect_members(body, (const char *const[]){ "name", "size", NULL }, error));
    TRY(json_member_text(body, "name", error, &name));
    if (json_as_int(json_object_object_get(body, "size"), 0, INT64_MAX, error, &size_bytes) !=
        ST_OK)
        return error_in(error, "size", ST_INVALID, "must be the number of bytes in the file");
    TRY(upload_create(&x->task, &x->caller, name, size_bytes, &upload));
    return reply_upload(x, 201, &upload);
}

enum status handle_list_uploads(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena), *items = json_add_array(page, "items");
    struct uploads uploads;

    TRY(input_expect_none(x));
    TRY(store_uploads_all(&x->task, &uploads));
    for (size_t i = 0; i < uploads.count; i++)
        if (upload_is_open_to(&x->caller, uploads.items[i].maker))
            TRY(upload_present(&x->task, &uploads.items[i], json_add_object(items, NULL)));
    return reply_json(x, 200, page);
}

enum status handle_get_upload(struct exchange *x)
{
    struct upload upload;

    TRY(input_expect_none(x));
    TRY(find_upload(x, &upload));
    return reply_upload(x, 200, &upload);
}

enum status handle_remove_upload(struct exchange *x)
{
    struct upload upload;

    TRY(input_expect_none(x));
    TRY(find_upload(x, &upload));
    TRY(store_upload_expire(&x->task, upload.id));
    return reply_empty(x, 204);
}

enum status handle_put_piece(struct exchange *x)
{
    struct upload upload;

    TRY(input_expect_none(x));
    TRY(find_upload(x, &upload));
    TRY(upload_put_piece(&x->task, &upload, routes_argument(x, "{number}"), x->request.body));
    return reply_empty(x, 204);
}

enum status handle_preview_upload(struct exchange *x)
{
    struct task task = task_with_scratch(&x->task);
    json_object *object = json_root_object(x->task.arena);
    struct import_options options;
    struct upload upload;

    TRY(input_expect(x, (const char *const[]){ IMPORT_READING_NAMES, NULL }));
    TRY(find_upload(x, &upload));
    TRY(import_options_read(&task, &x->caller, input_parameters(x), &options));
    TRY(upload_expect_whole(&task, &upload));

    const struct upload_reader *reader = upload_reader_open(&task, &upload);
    const enum status status = upload_reader_outcome(
        reader, preview_file(&task, &options, reader->file, object), task.error);
    arena_reset(task.arena); /* Its temporary files, which the event loop should not free. */
    TRY(status);
    return reply_json(x, 200, object);
}

enum status handle_import_upload(struct exchange *x)
{
    json_object *object = json_root_object(x->task.arena);
    struct job_row job;

    TRY(input_expect(x, (const char *const[]){ IMPORT_OPTION_NAMES, NULL }));
    TRY(import_job_start(&x->task, &x->caller, routes_argument(x, "{id}"), input_parameters(x),
                         &job));
    TRY(job_present(&x->task, &job, object));
    return job_reply_accepted(x, &job, object);
}

enum status handle_list_imports(struct exchange *x)
{
    json_object *page = json_root_object(x->task.arena);

    TRY(input_expect_none(x));
    TRY(import_job_list(&x->task, &x->caller, json_add_array(page, "items")));
    return reply_json(x, 200, page);
}

static enum status make_rejects_part(struct task *task, void *context, struct slice *part,
                                     bool *is_last)
{
    struct import_rejects *rejects = context;

    TRY(import_rejects_next(task, rejects, part));
    *is_last = rejects->read_bytes >= rejects->size_bytes;
    return ST_OK;
}

enum status handle_import_rejects(struct exchange *x)
{
    struct import_rejects *rejects = arena_new(x->task.arena, struct import_rejects, 1);

    TRY(input_expect_none(x));
    TRY(import_rejects_open(&x->task, &x->caller, routes_argument(x, "{id}"), rejects));
    TRY(stream_reply(x, "application/octet-stream",
                     (struct stream){ LANE_SLOW, make_rejects_part, rejects,
                                      .broken_ending = LINK_CSV_BROKEN }));
    reply_header(
        x, "Content-Disposition",
        text_format(x->task.arena, "attachment; filename=\"rejected.%s\"", rejects->type.ptr));
    return ST_OK;
}
