/* create_prepare.c: reads what a caller asks to create, before any transaction. create.c stores it.
 */
#include "links/change.h"
#include "links/create.h"

enum { IDEMPOTENCY_KEY_MAX_BYTES = 255 };

/* Of the query that looks for a link to reuse, in the units of change_cost. */
enum { REUSE_COST = 40 };

/* Never 0, which stands for none. */
static int64_t digest_of(struct slice text)
{
    return (int64_t)(hash_digest(text).low | 1);
}

/* The same in whatever order the members come. A quick hash of a password would be a way round
 * the slow one, so its value is left out. */
static int64_t digest_of_request(struct arena *arena, json_object *members)
{
    int64_t digest = 0;
    json_object_iter member;

    json_object_object_foreachC (members, member) {
        bool is_secret = slice_is(slice_of(member.key), "password");
        digest ^= digest_of(
            text_format(arena, "%s=%s", member.key, is_secret ? "" : json_write(member.val).ptr));
    }
    return digest | 1;
}

static enum status read_idempotency_key(struct task *task, const struct caller *caller,
                                        json_object *members, struct slice key, size_t index,
                                        struct link *link)
{
    if (key.len > IDEMPOTENCY_KEY_MAX_BYTES || !slice_is_printable(key))
        return error_set(task->error, ST_INVALID, "must be text of up to %d bytes",
                         IDEMPOTENCY_KEY_MAX_BYTES);

    /* Anonymous callers share an owner, so to them a key means a key for this very request. */
    link->request_digest = digest_of_request(task->arena, members);
    link->request_key = digest_of(
        text_format(task->arena, "%.*s\n%.*s\n%zu\n%lld", SLICE_ARG(caller->owner), SLICE_ARG(key),
                    index, caller->role == ROLE_ANONYMOUS ? (long long)link->request_digest : 0));
    return ST_OK;
}

static enum status prepare(struct task *task, json_object *members, struct slice idempotency_key,
                           size_t index, struct creation *creation)
{
    TRY(link_input_read(task, creation->caller, FOR_CREATION, members, &creation->link));
    creation->reuse = json_object_get_boolean(json_object_object_get(members, "reuse"));
    if (idempotency_key.len == 0)
        return ST_OK;
    return error_blame(task->error, "Idempotency-Key",
                       read_idempotency_key(task, creation->caller, members, idempotency_key, index,
                                            &creation->link));
}

enum status create_prepare(struct task *task, const struct caller *caller, json_object *members,
                           struct slice idempotency_key, size_t index, struct creation *out)
{
    *out = (struct creation){
        .link = { .owner = caller->owner,
                  .created_by = caller->name,
                  .created_ms = task->now.unix_ms,
                  .updated_ms = task->now.unix_ms },
        .caller = caller,
        .arena = task->arena,
    };
    out->status = prepare(task, members, idempotency_key, index, out);
    if (out->status != ST_OK)
        out->error = *task->error;
    else
        out->cost = change_cost(&out->link) + (out->reuse ? REUSE_COST : 0);
    return out->status;
}
