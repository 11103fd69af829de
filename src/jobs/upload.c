#include "jobs/upload.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/number.h"
#include "links/code.h"
#include "store/counter.h"

enum { ID_LENGTH = 16, NAME_MAX_BYTES = 255 };

static int64_t count_pieces(const struct upload *upload)
{
    return (upload->size_bytes + UPLOAD_PIECE_BYTES - 1) / UPLOAD_PIECE_BYTES;
}

bool upload_is_open_to(const struct caller *caller, struct slice maker)
{
    return caller_manages_accounts(caller) || slice_equal(caller->name, maker);
}

/* Those who add one take turns at the counter, so that the count holds. */
static enum status add_if_room(struct task *task, void *context)
{
    struct upload *upload = context;
    struct counter counter;
    struct uploads others;

    TRY(store_counter_lock(task, &counter));
    TRY(store_uploads_all(task, &others));
    if (others.count >= UPLOADS_MAX)
        return error_set(task->error, ST_CONFLICT,
                         "%d files are waiting to be imported already: remove one", UPLOADS_MAX);
    counter.last_change++;
    store_counter_write(task, counter);
    TRY(store_upload_add(task, upload, UPLOAD_LIFE_MS));
    return store_upload_get(task, upload->id, false, upload);
}

enum status upload_create(struct task *task, const struct caller *caller, struct slice name,
                          int64_t size_bytes, struct upload *out)
{
    if (name.len > NAME_MAX_BYTES || !slice_is_printable(name))
        return error_in(task->error, "name", ST_INVALID, "must be printable text of up to %d bytes",
                        NAME_MAX_BYTES);
    if (size_bytes <= 0)
        return error_in(task->error, "size", ST_INVALID, "the file is empty");
    if (size_bytes > UPLOAD_MAX_BYTES)
        return error_in(task->error, "size", ST_TOO_LARGE,
                        "the file is larger than %d MiB: use the command runnel import",
                        UPLOAD_MAX_BYTES >> 20);
    *out = (struct upload){ .id = code_random(ID_LENGTH, BASE62, task->arena),
                            .name = name,
                            .maker = caller->name,
                            .size_bytes = size_bytes,
                            .created_ms = task->now.unix_ms };
    return db_transact(task, add_if_room, out);
}

enum status upload_get(struct task *task, const struct caller *caller, struct slice id,
                       struct upload *out)
{
    TRY(store_upload_get(task, id, false, out));
    if (!upload_is_open_to(caller, out->maker))
        return error_set(task->error, ST_NOT_FOUND, "there is no such upload");
    return ST_OK;
}

enum status upload_put_piece(struct task *task, const struct upload *upload,
                             struct slice number_text, struct slice bytes)
{
    int64_t number = 0;
    struct slice stored;

    TRY(number_read("number", number_text, 0, count_pieces(upload) - 1, task->error, &number));

    const int64_t due = MIN(UPLOAD_PIECE_BYTES, upload->size_bytes - number * UPLOAD_PIECE_BYTES);
    if ((int64_t)bytes.len != due)
        return error_in(task->error, "body", ST_INVALID,
                        "piece %" PRId64 " must have %" PRId64 " bytes, and has %zu", number, due,
                        bytes.len);

    const enum status status = store_piece_add(task, upload->id, number, bytes);
    if (status != ST_CONFLICT)
        return status;
    TRY(store_piece_get(task, upload->id, number, &stored));
    if (!slice_equal(stored, bytes))
        return error_set(task->error, ST_CONFLICT,
                         "piece %" PRId64 " was sent before with other bytes: begin a new upload",
                         number);
    return ST_OK;
}

struct numbers {
    int64_t *items;
    size_t count;
};

static enum status find_missing(struct task *task, const struct upload *upload, struct numbers *out)
{
    const int64_t count = count_pieces(upload);
    bool *is_stored = arena_new(task->arena, bool, (size_t)count);

    *out = (struct numbers){ 0 };
    TRY(store_pieces_stored(task, upload->id, is_stored, count));
    for (int64_t number = 0; number < count; number++)
        if (!is_stored[number])
            *arena_append(task->arena, out) = number;
    return ST_OK;
}

enum status upload_expect_whole(struct task *task, const struct upload *upload)
{
    struct numbers missing;

    TRY(find_missing(task, upload, &missing));
    if (missing.count > 0)
        return error_set(task->error, ST_CONFLICT,
                         "the upload lacks %zu of its %" PRId64
                         " pieces, first of all piece %" PRId64 ": send what is missing",
                         missing.count, count_pieces(upload), missing.items[0]);
    return ST_OK;
}

enum status upload_present(struct task *task, const struct upload *upload, json_object *object)
{
    struct numbers missing;

    TRY(find_missing(task, upload, &missing));
    json_add_text(object, "id", upload->id);
    json_add_text(object, "name", upload->name);
    json_add_int(object, "size", upload->size_bytes);
    json_add_int(object, "pieceSize", UPLOAD_PIECE_BYTES);

    json_object *list = json_add_array(object, "missingPieces");
    for (size_t i = 0; i < missing.count; i++)
        json_add_int(list, NULL, missing.items[i]);
    json_add_text(object, "by", upload->maker);
    json_add_time(object, "createdAt", upload->created_ms);
    json_add_time(object, "expireAt", upload->expire_ms);
    json_add_optional_text(object, "job", upload->job_id);
    return ST_OK;
}
