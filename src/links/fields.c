#include "links/fields.h"

#include <string.h>

#include "base/rfc3339.h"
#include "links/code.h"
#include "links/password.h"
#include "links/short_url.h"
#include "links/target.h"

#define MAX_VISITS_MAX INT64_C(1000000000000)

struct reading {
    struct task *task;
    struct error *error;
    const struct caller *caller;
    struct link *link;
};

/* In these, a NULL value is JSON's null. */

static enum status read_text(struct reading *r, json_object *value, size_t max_bytes,
                             struct slice *out)
{
    struct slice text = SLICE("");

    if (value)
        TRY(json_as_text(value, r->error, &text));
    if (text.len > max_bytes)
        return error_set(r->error, ST_INVALID, "may have up to %zu bytes", max_bytes);
    if (!slice_is_printable(text))
        return error_set(r->error, ST_INVALID, "must not hold control characters");
    *out = text;
    return ST_OK;
}

static enum status read_time(struct reading *r, json_object *value, int64_t *out)
{
    struct slice text;

    *out = 0;
    if (!value)
        return ST_OK;
    if (json_as_text(value, r->error, &text) != ST_OK)
        text = SLICE(""); /* To show the form wanted. */
    return rfc3339_parse(text, r->error, out);
}

static enum status read_url(struct reading *r, json_object *value)
{
    struct slice raw;

    TRY(json_as_text(value, r->error, &raw));
    return target_parse(r->task->settings, raw, r->task->arena, r->error, &r->link->target);
}

static enum status read_expiry(struct reading *r, json_object *value)
{
    TRY(read_time(r, value, &r->link->expire_ms));
    if (value && r->link->expire_ms <= r->task->now.unix_ms)
        return error_set(r->error, ST_INVALID, "must lie in the future");
    return ST_OK;
}

static enum status read_start(struct reading *r, json_object *value)
{
    return read_time(r, value, &r->link->valid_from_ms);
}

static enum status read_alias(struct reading *r, json_object *value)
{
    if (!value)
        return ST_OK;
    TRY(json_as_text(value, r->error, &r->link->key.code));
    return code_check_alias(r->link->key.code, r->error);
}

static enum status read_domain(struct reading *r, json_object *value)
{
    struct slice host;

    TRY(read_text(r, value, URL_MAX_BYTES, &host));
    return short_url_domain(r->task, host, &r->link->key.domain);
}

static enum status read_title(struct reading *r, json_object *value)
{
    return read_text(r, value, TITLE_MAX_BYTES, &r->link->title);
}

static enum status read_tags(struct reading *r, json_object *value)
{
    if (value && !json_object_is_type(value, json_type_array))
        return error_set(r->error, ST_INVALID, "must be an array of strings");

    r->link->tags = SLICE("");
    for (size_t i = 0; value && i < json_object_array_length(value); i++) {
        struct slice tag;
        if (json_as_text(json_object_array_get_idx(value, i), r->error, &tag) != ST_OK)
            return error_set(r->error, ST_INVALID, "must be an array of strings");
        TRY(fields_add_tag(r->task, tag, r->link));
    }
    return ST_OK;
}

static enum status read_owner(struct reading *r, json_object *value)
{
    TRY(json_as_text(value, r->error, &r->link->owner));
    return owner_check(r->link->owner, r->error);
}

/* An admin who disables someone else's link has the last word on it. */
static enum status read_disabled(struct reading *r, json_object *value)
{
    struct link *link = r->link;

    link->disabled = false;
    if (value)
        TRY(json_as_bool(value, r->error, &link->disabled));
    if (r->caller->role == ROLE_ADMIN)
        link->banned =
            link->disabled &&
            (link->banned || (link->id != 0 && !slice_equal(link->owner, r->caller->owner)));
    else if (link->banned && !link->disabled)
        return error_set(r->error, ST_FORBIDDEN,
                         "an admin disabled this link, and only an admin can enable it");
    return ST_OK;
}

static enum status read_status(struct reading *r, json_object *value)
{
    int64_t status = 0;

    if (value &&
        (json_as_int(value, 301, 308, r->error, &status) != ST_OK || !settings_is_redirect(status)))
        return error_set(r->error, ST_INVALID, "must be 301, 302, 307 or 308");
    r->link->redirect_status = status;
    return ST_OK;
}

static enum status read_max_visits(struct reading *r, json_object *value)
{
    if (r->link->max_visits == 0)
        r->link->used_visits = 0; /* They were counted against a limit that has been removed. */
    r->link->max_visits = 0;
    return value ? json_as_int(value, 1, MAX_VISITS_MAX, r->error, &r->link->max_visits) : ST_OK;
}

static enum status read_forward_query(struct reading *r, json_object *value)
{
    r->link->forward_query = false;
    return value ? json_as_bool(value, r->error, &r->link->forward_query) : ST_OK;
}

static enum status read_password(struct reading *r, json_object *value)
{
    struct slice password;

    TRY(read_text(r, value, PASSWORD_MAX_BYTES, &password));
    if (value && password.len == 0)
        return error_set(r->error, ST_INVALID, "must not be empty; null means no password");
    r->link->password_hash = value ? password_hash(password, r->task->arena) : SLICE("");
    return ST_OK;
}

/* Read in this order, so that the slow one comes last. */
static const struct field {
    const char *name;
    enum role least_role;
    bool only_at_creation;
    enum status (*read)(struct reading *, json_object *); /* NULL: links/create.c reads it. */
} fields[] = {
    { "url", ROLE_ANONYMOUS, false, read_url },
    { "expireAt", ROLE_ANONYMOUS, false, read_expiry },
    { "validFrom", ROLE_AUTHOR, false, read_start },
    { "alias", ROLE_AUTHOR, true, read_alias },
    { "domain", ROLE_AUTHOR, true, read_domain },
    { "title", ROLE_AUTHOR, false, read_title },
    { "tags", ROLE_AUTHOR, false, read_tags },
    { "owner", ROLE_ADMIN, false, read_owner },
    { "disabled", ROLE_AUTHOR, false, read_disabled },
    { "redirectStatus", ROLE_AUTHOR, false, read_status },
    { "maxVisits", ROLE_AUTHOR, false, read_max_visits },
    { "forwardQuery", ROLE_AUTHOR, false, read_forward_query },
    { "reuse", ROLE_AUTHOR, true, NULL },
    { "password", ROLE_AUTHOR, false, read_password },
};

static enum status read_field(struct reading *r, enum fields_use use, const struct field *field,
                              json_object *value)
{
    if (r->caller->role < field->least_role)
        return r->caller->role == ROLE_ANONYMOUS
                   ? error_set(r->error, ST_UNAUTHORIZED,
                               "needs a key; without one, send only url and expireAt")
                   : error_set(r->error, ST_FORBIDDEN, "needs an %s key",
                               role_name(field->least_role));
    if (field->only_at_creation && use != FIELDS_CREATE)
        return error_set(r->error, ST_INVALID, "can be given only when the link is created");
    return field->read ? field->read(r, value) : ST_OK;
}

enum status fields_read(struct task *task, const struct caller *caller, enum fields_use use,
                        json_object *members, struct link *link)
{
    struct reading r = { task, task->error, caller, link };
    const char *names[COUNT_OF(fields) + 1] = { 0 };

    for (size_t i = 0; i < COUNT_OF(fields); i++)
        names[i] = fields[i].name;
    TRY(json_expect_members(members, names, task->error));
    if (use == FIELDS_CREATE && !json_object_object_get(members, "url"))
        return error_in(task->error, "url", ST_INVALID, "is required");

    for (const struct field *field = fields; field < fields + COUNT_OF(fields); field++) {
        json_object *value;
        if (json_object_object_get_ex(members, field->name, &value))
            TRY(error_blame(task->error, field->name, read_field(&r, use, field, value)));
    }
    if (link->expire_ms != 0 && link->valid_from_ms >= link->expire_ms)
        return error_in(task->error, "validFrom", ST_INVALID, "must lie before the expiry");
    return ST_OK;
}

enum status fields_add_tag(struct task *task, struct slice tag, struct link *link)
{
    struct slice rest = link->tags;
    size_t count = 0;

    tag = slice_trim(tag);
    if (tag.len == 0 || tag.len > TAG_MAX_BYTES || !slice_is_printable(tag))
        return error_set(task->error, ST_INVALID,
                         "a tag has 1 to %d bytes, and no control characters", TAG_MAX_BYTES);
    for (struct slice other; slice_next_item(&rest, '\n', &other); count++)
        if (slice_equal(other, tag))
            return ST_OK;
    if (count == TAGS_MAX)
        return error_set(task->error, ST_INVALID, "a link may have up to %d tags", TAGS_MAX);
    link->tags = text_format(task->arena, "%.*s%s%.*s", SLICE_ARG(link->tags),
                             count > 0 ? "\n" : "", SLICE_ARG(tag));
    return ST_OK;
}
