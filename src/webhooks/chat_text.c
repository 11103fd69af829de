#include "webhooks/chat_text.h"

#include <unistr.h>

#include "base/text.h"
#include "store/link_fields.h"

enum { QUOTED_MAX_CHARACTERS = 300 };

/* {name} stands for that member of the data. A part in brackets goes if its member is empty. */
static const char *const sentences[EVENT_TYPE_COUNT] = {
    [EVENT_LINK_CREATED] = "{shortUrl} was created[ by {by}].[ It leads to {url}.]",
    [EVENT_LINK_UPDATED] =
        "{shortUrl} was edited[ by {by}].[ Changed: {previous}.][ It leads to {url}.]",
    [EVENT_LINK_DELETED] = "{shortUrl} was deleted[ by {by}].",
    [EVENT_LINK_EXPIRED] = "{shortUrl} has expired.",
    [EVENT_LINK_EXHAUSTED] = "{shortUrl} has had its last visit.",
    [EVENT_LINK_BROKEN] = "{shortUrl} is broken[, since {brokenUrl} fails][: {brokenReason}].",
    [EVENT_LINK_RECOVERED] = "{shortUrl} works again.[ It leads to {url}.]",
    [EVENT_LINKS_IMPORTED] = "Links were imported: {created} new and {updated} changed.",
    [EVENT_VISITS_COUNTED] = "Visits were counted: {visits} by people and {botVisits} by bots.",
    [EVENT_QUOTA_WARNING] =
        "{key}[ ({label})] has used {used} of its quota of {limit} under {rule}.",
    [EVENT_QUOTA_EXCEEDED] = "{key}[ ({label})] has used up its quota of {limit} under {rule}.",
};

static const char *stand_in(ucs4_t character)
{
    switch (character) {
    case '`':
        return "\u2019";
    case '<':
        return "\u2039";
    case '>':
        return "\u203a";
    case '@':
        return "\uff20";
    default:
        return character < ' ' ? " " : NULL;
    }
}

static void add_quoted(struct text *text, struct slice rest)
{
    text_char(text, '`');
    for (int count = 0; rest.len > 0 && count < QUOTED_MAX_CHARACTERS; count++) {
        ucs4_t character;
        const size_t bytes = (size_t)u8_mbtouc(&character, (const uint8_t *)rest.ptr, rest.len);

        text_add(text,
                 stand_in(character) ? slice_of(stand_in(character)) : slice_head(rest, bytes));
        rest = slice_skip(rest, bytes);
    }
    text_str(text, rest.len > 0 ? "\u2026`" : "`");
}

static void add_names(struct text *text, json_object *object)
{
    const char *separator = "";

    for (struct lh_entry *e = lh_table_head(json_object_get_object(object)); e;
         e = lh_entry_next(e)) {
        text_printf(text, "%s%s", separator, (const char *)lh_entry_k(e));
        separator = ", ";
    }
}

static bool is_guarded(json_object *link)
{
    return json_object_get_boolean(json_object_object_get(link, "hasPassword")) ||
           json_get_int(link, "maxVisits") != 0 ||
           slice_is(json_get_text(link, "access"), ACCESS_SIGNED_IN);
}

/* False if it has no value to show. */
static bool add_member(struct text *text, json_object *data, struct slice name)
{
    json_object *value = json_object_object_get(data, arena_copy(text->arena, name).ptr);

    if (!value || (slice_is(name, "url") && is_guarded(data)))
        return false;
    if (json_object_is_type(value, json_type_int))
        text_int(text, json_object_get_int64(value));
    else if (json_object_is_type(value, json_type_object))
        add_names(text, value);
    else
        add_quoted(text, slice_of(json_object_get_string(value)));
    return true;
}

static bool add_part(struct text *text, json_object *data, struct slice part)
{
    bool is_whole = true;

    while (part.len > 0) {
        text_add(text, slice_cut(&part, '{'));
        if (part.len > 0)
            is_whole &= add_member(text, data, slice_cut(&part, '}'));
    }
    return is_whole;
}

struct slice chat_text_of(enum event_type type, json_object *data, struct arena *arena)
{
    struct text text = text_in(arena);

    if (type == EVENT_TEST)
        return SLICE("This is a test from Runnel.");
    for (struct slice rest = slice_of(sentences[type]); rest.len > 0;) {
        add_part(&text, data, slice_cut(&rest, '['));

        const size_t before = text.len;
        if (!add_part(&text, data, slice_cut(&rest, ']')))
            text.len = before;
    }
    return text_slice(&text);
}
