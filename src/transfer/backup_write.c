/* From a line of a backup to its JSON. */
#include "transfer/backup_form.h"

static void write_hex(json_object *object, const char *name, struct slice bytes,
                      struct arena *arena)
{
    struct text hex = text_in(arena);

    text_hex(&hex, bytes);
    json_add_text(object, name, text_slice(&hex));
}

static void write_tags(json_object *array, struct slice tags)
{
    while (tags.len > 0)
        json_add_text(array, NULL, slice_cut(&tags, '\n'));
}

static void write_rollups(json_object *array, const struct rollups *rollups)
{
    for (size_t i = 0; i < rollups->count; i++) {
        json_object *triple = json_add_array(array, NULL);
        json_add_str(triple, NULL, rollup_kind_name(rollups->items[i].kind));
        json_add_text(triple, NULL, rollups->items[i].value);
        json_add_int(triple, NULL, rollups->items[i].count);
    }
}

static bool is_set(enum kind kind, const void *value)
{
    if (kind == TEXT || kind == TAGS || kind == BYTES)
        return ((const struct slice *)value)->len > 0;
    if (kind == TIME || kind == COUNT || kind == WIDE)
        return *(const int64_t *)value != 0;
    return kind != FLAG || *(const bool *)value;
}

static void write_member(json_object *object, const struct member *member, const void *value,
                         struct arena *arena)
{
    const char *name = member->name;
    const struct slice *text = value;
    const int64_t *number = value;

    switch (member->kind) {
    case TEXT:
        return json_add_text(object, name, *text);
    case TAGS:
        return write_tags(json_add_array(object, name), *text);
    case TIME:
        return json_add_time(object, name, *number);
    case COUNT:
        return json_add_int(object, name, *number);
    case FLAG:
        return json_add_bool(object, name, true);
    case WIDE:
        return json_add_text(object, name, text_format(arena, "%lld", (long long)*number));
    case BYTES:
        return write_hex(object, name, *text, arena);
    case DIGEST:
        return write_hex(object, name, (struct slice){ value, sizeof(struct hash) }, arena);
    case ROLLUPS:
        return write_rollups(json_add_array(object, name), value);
    }
}

void backup_write(const struct backup_line *line, struct text *text)
{
    struct arena arena = { 0 };
    json_object *object = json_root_object(&arena);

    json_add_str(object, "type", backup_forms[line->type].name);
    for (const struct member *member = backup_forms[line->type].members; member->name; member++)
        if (is_set(member->kind, (const char *)line + member->offset))
            write_member(object, member, (const char *)line + member->offset, &arena);
    text_add(text, json_write(object));
    text_char(text, '\n');
    arena_free(&arena);
}
