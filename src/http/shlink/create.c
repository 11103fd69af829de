/* create.c: Shlink's two routes that make a link. */
#include "http/api/create.h"
#include "links/tags.h"

#include "base/number.h"
#include "http/input.h"
#include "http/routes.h"
#include "http/shlink/errors.h"
#include "http/shlink/fields.h"
#include "http/shlink/parameters.h"
#include "http/shlink/wire.h"
#include "links/alias.h"
#include "links/code.h"
#include "links/short_url.h"

enum { CODE_LENGTH_MIN = 4, ATTEMPTS_MAX = 8 };

struct shlink_creation {
    json_object *fields;
    struct slice prefix, slug; /* Either may be empty. */
    int64_t code_length;       /* Of a random code; 0 for the usual. */
    bool answers_in_text;
    int attempts;
    struct creation creation;
};

/* Shlink puts dashes in place of spaces. */
static enum status read_slug(struct exchange *x, json_object *body, const char *name,
                             struct slice *out)
{
    struct text slug = text_in(x->task.arena);
    struct slice given = { 0 };

    TRY(json_member_text(body, name, x->task.error, &given));
    for (given = slice_trim(given); slice_starts(given, SLICE("/"));)
        given = slice_skip(given, 1);
    for (size_t i = 0; i < given.len; i++)
        text_char(&slug, (char)(given.ptr[i] == ' ' ? '-' : given.ptr[i]));
    *out = text_slice(&slug);
    return ST_OK;
}

static enum status read_code(struct exchange *x, json_object *body, struct shlink_creation *asked)
{
    TRY(read_slug(x, body, "pathPrefix", &asked->prefix));
    TRY(read_slug(x, body, "customSlug", &asked->slug));
    while (slice_ends(asked->slug, SLICE("/")))
        asked->slug.len--;
    return number_read(
        "shortCodeLength",
        slice_of(json_object_get_string(json_object_object_get(body, "shortCodeLength"))),
        CODE_LENGTH_MIN, ALIAS_MAX_CHARACTERS, x->task.error, &asked->code_length);
}

/* A key that is confined to other domains than the default one need not name the first of them. */
static enum status read_domain(struct exchange *x, json_object *body, json_object *fields)
{
    struct slice authority = { 0 };

    TRY(json_member_text(body, "domain", x->task.error, &authority));
    if (authority.len == 0 && !caller_may_use_domain(&x->caller, SLICE("")))
        authority = slice_until(x->caller.domains, "\n");
    shlink_error_mention(x, "domain", authority);
    json_add_text(fields, "domain", shlink_host(x, authority));
    return ST_OK;
}

/* Whether it is drawn here, since the commit would draw one of another form. */
static bool has_drawn_code(const struct shlink_creation *asked)
{
    return asked->slug.len == 0 && (asked->prefix.len > 0 || asked->code_length > 0);
}

static void choose_alias(struct exchange *x, struct shlink_creation *asked)
{
    const struct settings *settings = x->task.settings;
    const size_t length = (size_t)(asked->code_length ?: settings->id_length);
    const struct slice ending = has_drawn_code(asked)
                                    ? code_random(length, settings->id_alphabet, x->task.arena)
                                    : asked->slug;
    struct text alias = text_in(x->task.arena);

    text_add(&alias, asked->prefix);
    text_add(&alias, ending);
    json_add_optional_text(asked->fields, "alias", text_slice(&alias));
}

static step_fn answer;

static enum status submit(struct exchange *x)
{
    struct shlink_creation *asked = shlink_call_of(x)->creation;

    choose_alias(x, asked);
    TRY(create_prepare(&x->task, &x->caller, asked->fields, SLICE(""), 0, &asked->creation));
    asked->creation.reuses_any_code = has_drawn_code(asked);
    return create_submit(x, &asked->creation, answer);
}

/* If tags are given, findIfExists wants a link with exactly those. */
static bool has_tags_asked_for(struct exchange *x, const struct shlink_creation *asked)
{
    const struct slice found = asked->creation.link.tags;
    struct link wanted = { 0 };

    INSIST(tags_read(&x->task, json_object_object_get(asked->fields, "tags"), &wanted) == ST_OK);
    for (struct slice rest = wanted.tags, tag; slice_next_line(&rest, &tag);)
        if (!slice_has_line(found, tag))
            return false;
    return wanted.tags.len == 0 || wanted.tags.len == found.len;
}

static enum status answer(struct exchange *x)
{
    struct shlink_creation *asked = shlink_call_of(x)->creation;
    const struct link *link = &asked->creation.link;
    const enum status status = create_outcome(&x->task, &asked->creation);

    if (status == ST_CONFLICT && strcmp(x->task.error->field, "alias") == 0) {
        if (has_drawn_code(asked) && ++asked->attempts < ATTEMPTS_MAX)
            return submit(x);
        shlink_error_mention(x, "customSlug", link->key.code);
        return shlink_error_as(x, SHLINK_SLUG_TAKEN, status);
    }
    TRY(status);
    if (asked->creation.reused && !has_tags_asked_for(x, asked)) {
        json_add_bool(asked->fields, "reuse", false);
        return submit(x);
    }
    return asked->answers_in_text
               ? reply_bytes(x, 200, "text/plain", short_url_of(&x->task, link->key))
               : shlink_link_reply(x, link);
}

static enum status create(struct exchange *x, json_object *body, bool answers_in_text)
{
    struct shlink_creation *asked = arena_new(x->task.arena, struct shlink_creation, 1);
    json_object *finds = json_object_object_get(body, "findIfExists");
    bool reuses = false;

    shlink_call_of(x)->creation = asked;
    asked->answers_in_text = answers_in_text;
    asked->fields = shlink_fields(body, NULL, x->task.arena);
    if (!json_object_object_get(asked->fields, "forwardQuery"))
        json_add_bool(asked->fields, "forwardQuery", true);
    if (finds)
        TRY(error_blame(x->task.error, "findIfExists",
                        json_as_bool(finds, x->task.error, &reuses)));
    json_add_bool(asked->fields, "reuse", reuses);
    TRY(read_code(x, body, asked));
    TRY(read_domain(x, body, asked->fields));
    return submit(x);
}

enum status shlink_create(struct exchange *x)
{
    json_object *body;

    TRY(shlink_body(x, false, &body));
    return create(x, body, false);
}

enum status shlink_shorten(struct exchange *x)
{
    const struct slice format = input_query(x, "format");
    const struct slice accepted = request_param(&x->request, SLICE("HTTP_ACCEPT"));
    json_object *body = json_root_object(x->task.arena);

    json_add_optional_text(body, "longUrl", input_query(x, "longUrl"));
    return create(x, body,
                  format.ptr ? slice_equal_nocase(format, SLICE("txt"))
                             : slice_equal_nocase(slice_trim(slice_until(accepted, ",;")),
                                                  SLICE("text/plain")));
}
