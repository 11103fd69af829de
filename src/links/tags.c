#include "links/tags.h"

#include "base/text.h"

enum status tags_add(struct task *task, struct slice tag, struct link *link)
{
    tag = slice_trim(tag);
    if (tag.len == 0 || tag.len > TAG_MAX_BYTES || !slice_is_printable(tag))
        return error_set(task->error, ST_INVALID,
                         "a tag has 1 to %d bytes, and no control characters", TAG_MAX_BYTES);
    if (slice_has_line(link->tags, tag))
        return ST_OK;
    if (slice_count(link->tags, '\n') + 1 == TAGS_MAX)
        return error_set(task->error, ST_INVALID, "a link may have up to %d tags", TAGS_MAX);
    link->tags = text_with_line(task->arena, link->tags, tag);
    return ST_OK;
}

enum status tags_read(struct task *task, json_object *value, struct link *link)
{
    if (value && !json_object_is_type(value, json_type_array))
        return error_set(task->error, ST_INVALID, "must be an array of strings");

    link->tags = SLICE("");
    for (size_t i = 0; value && i < json_object_array_length(value); i++) {
        struct slice tag;
        if (json_as_text(json_object_array_get_idx(value, i), task->error, &tag) != ST_OK)
            return error_set(task->error, ST_INVALID, "must be an array of strings");
        TRY(tags_add(task, tag, link));
    }
    return ST_OK;
}
