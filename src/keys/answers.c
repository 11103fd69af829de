#include "keys/answers.h"

#include <string.h>

#include "base/metrics.h"
#include "links/hot.h"
#include "links/view.h"

/* A cached answer follows the number of the change at which it was read. */
static bool recall(struct task *task, struct hash identity, struct slice *out)
{
    const struct view *view = task->shared->view;
    const struct sight sight = view_sight(view, task->now.ns);
    struct slice value;
    int64_t read_at;

    if (sight.trust == TRUST_NOTHING ||
        !hot_get(task->shared->hot, view_hot_key(identity, sight.epoch), task->arena, &value))
        return false;
    memcpy(&read_at, value.ptr, sizeof read_at);
    *out = slice_skip(value, sizeof read_at);
    return read_at >= view->keys_floor;
}

enum status answers_get(struct task *task, struct question question, struct slice *out)
{
    const struct hash identity =
        view_identify(task->shared, (struct link_key){ question.kind, question.about });
    struct text value = text_in(task->arena);
    struct counter counter;

    if (recall(task, identity, out))
        return ST_OK;
    if (!task->db)
        return ST_NOT_FOUND;

    metrics_count(task, METRIC_KEY_QUERIES);
    TRY(question.read(task, question.about, &counter, out));
    text_add(&value, BYTES_OF(counter.last_change));
    text_add(&value, *out);
    hot_put(task->shared->hot, view_hot_key(identity, counter.epoch), text_slice(&value));
    return ST_OK;
}
