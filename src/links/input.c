#include "links/input.h"

#include "base/rfc3339.h"
#include "links/alias.h"
#include "links/code.h"
#include "links/further_codes.h"
#include "links/password.h"
#include "links/short_url.h"
#include "links/tags.h"
#include "links/target.h"
#include "url/forward.h"

struct reading {
    struct task *task;
    struct error *error;
    const struct caller *caller;
    struct link *link;
    struct slice former_codes; /* The link's own and its further ones, before any was read. */
    const struct field *field; /* The one that is being read. */
};

/* In the readers below, a NULL value is JSON's null. */

static enum status read_text(struct reading *r, json_object *value, struct slice *out)
{
    struct slice text = SLICE("");

    if (value || r->field->traits & REQUIRED)
        TRY(json_as_text(value, r->error, &text));
    if (text.len > (size_t)r->field->max)
        return error_set(r->error, ST_INVALID, "may have up to %d bytes, and this has %zu",
                         (int)r->field->max, text.len);
    if (!link_field_accepts(r->field, text))
        return error_set(r->error, ST_INVALID, "must not hold control characters");
    *out = text;
    return ST_OK;
}

/* For any field that has no reader of its own, and the first step of most that have. */
static enum status read_by_kind(struct reading *r, json_object *value)
{
    void *out = field_in(r->link, r->field);
    struct slice text;

    if (r->field->kind == KIND_TEXT)
        return read_text(r, value, out);
    field_copy(r->link, &(struct link){ 0 }, r->field);
    if (!value)
        return ST_OK;
    if (r->field->kind == KIND_FLAG)
        return json_as_bool(value, r->error, out);
    if (r->field->kind == KIND_COUNT)
        return json_as_int(value, r->field->traits & NULLABLE ? 1 : 0, r->field->max, r->error,
                           out);
    INSIST(r->field->kind == KIND_TIME);
    if (json_as_text(value, r->error, &text) != ST_OK)
        text = SLICE(""); /* To show the form wanted. */
    return rfc3339_parse(text, r->error, out);
}

static enum status read_target(void *context, struct slice raw, struct slice *out)
{
    const struct task *task = context;

    return target_parse(task->settings, raw, task->arena, task->error, out);
}

static enum status read_url(struct reading *r, json_object *value)
{
    struct slice raw;

    TRY(json_as_text(value, r->error, &raw));
    return read_target(r->task, raw, &r->link->target);
}

enum status link_read_rules(struct task *task, json_object *value, struct slice *out)
{
    return rules_read(value, (struct target_reader){ read_target, task }, task->arena, task->error,
                      out);
}

static enum status read_rules(struct reading *r, json_object *value)
{
    return link_read_rules(r->task, value, &r->link->rules);
}

static enum status read_expiry(struct reading *r, json_object *value)
{
    TRY(read_by_kind(r, value));
    if (value && r->link->expire_ms <= r->task->now.unix_ms)
        return error_set(r->error, ST_INVALID, "must lie in the future");
    return ST_OK;
}

/* A code that the link has already need not be fit for an alias: it may have been imported. */
static enum status read_code(struct reading *r, json_object *value, struct slice known,
                             struct slice *out)
{
    TRY(json_as_text(value, r->error, out));
    if (slice_has_line(known, *out))
        return ST_OK;
    TRY(alias_parse(*out, r->task->arena, r->error, out));
    return code_check_visible(r->task->settings, *out, r->error);
}

static enum status read_alias(struct reading *r, json_object *value)
{
    struct slice code, further = r->link->further_codes;

    if (!value)
        return ST_OK;
    TRY(read_code(r, value, SLICE(""), &r->link->key.code));

    /* They were read first, and may repeat it. */
    for (r->link->further_codes = SLICE(""); slice_next_line(&further, &code);)
        TRY(further_codes_add(r->task, code, r->link));
    return ST_OK;
}

static enum status read_rename(struct reading *r, json_object *value)
{
    struct slice code;

    if (!value)
        return ST_OK;
    TRY(read_code(r, value, r->former_codes, &code));
    return further_codes_rename(r->task, code, r->link);
}

static enum status read_further_codes(struct reading *r, json_object *value)
{
    size_t count = 0;

    if (value)
        TRY(json_as_array(value, r->error, &count));
    r->link->further_codes = SLICE("");
    for (size_t i = 0; i < count; i++) {
        json_object *item = json_object_array_get_idx(value, i);
        struct slice code;

        if (read_code(r, item, r->former_codes, &code) != ST_OK)
            return error_set(r->error, ST_INVALID, "%.100s: %s", json_write(item).ptr,
                             r->error->detail);
        TRY(further_codes_add(r->task, code, r->link));
    }
    return ST_OK;
}

static enum status read_domain(struct reading *r, json_object *value)
{
    struct slice host;

    TRY(read_text(r, value, &host));
    return short_url_domain(r->task, host, &r->link->key.domain);
}

static enum status read_tags(struct reading *r, json_object *value)
{
    return tags_read(r->task, value, r->link);
}

static enum status read_owner(struct reading *r, json_object *value)
{
    TRY(json_as_text(value, r->error, &r->link->owner));
    return owner_check(r->link->owner, r->error);
}

static enum status read_team(struct reading *r, json_object *value)
{
    struct slice team;

    TRY(read_text(r, value, &team));
    team = slice_trim(team);
    if (team.len > 0 && !slice_equal(team, r->link->team) && r->caller->role != ROLE_ADMIN &&
        !slice_has_line(r->caller->teams, team))
        return error_set(r->error, ST_FORBIDDEN, "you are not in the team '%.*s'", SLICE_ARG(team));
    r->link->team = team;
    return ST_OK;
}

enum status link_parse_access(struct slice text, struct error *error, struct slice *out)
{
    const bool is_public = text.len == 0 || slice_equal_nocase(text, SLICE("public"));

    if (!is_public && !slice_equal_nocase(text, SLICE(ACCESS_SIGNED_IN)))
        return error_set(error, ST_INVALID, "must be public or " ACCESS_SIGNED_IN);
    *out = is_public ? SLICE("") : SLICE(ACCESS_SIGNED_IN);
    return ST_OK;
}

static enum status read_access(struct reading *r, json_object *value)
{
    struct slice text = SLICE("");

    if (value)
        TRY(json_as_text(value, r->error, &text));
    return link_parse_access(text, r->error, &r->link->access);
}

/* An admin who disables someone else's link has the last word on it. */
static enum status read_disabled(struct reading *r, json_object *value)
{
    struct link *link = r->link;

    TRY(read_by_kind(r, value));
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
    if (read_by_kind(r, value) != ST_OK ||
        (value && !settings_is_redirect(r->link->redirect_status)))
        return error_set(r->error, ST_INVALID, "must be 301, 302, 307 or 308");
    return ST_OK;
}

static enum status read_max_visits(struct reading *r, json_object *value)
{
    if (r->link->max_visits == 0)
        r->link->used_visits = 0; /* They were counted against a limit that has been removed. */
    return read_by_kind(r, value);
}

/* Only checks it: links/create_prepare.c takes its value. */
static enum status read_reuse(struct reading *r, json_object *value)
{
    return value ? json_as_bool(value, r->error, &(bool){ false }) : ST_OK;
}

static enum status read_password(struct reading *r, json_object *value)
{
    struct slice password;

    TRY(read_text(r, value, &password));
    if (value && password.len == 0)
        return error_set(r->error, ST_INVALID, "must not be empty; null means no password");
    r->link->password_hash = value ? password_hash(password, r->task->arena) : SLICE("");
    return ST_OK;
}

static enum status (*const readers[FIELD_COUNT])(struct reading *, json_object *) = {
    [FIELD_URL] = read_url,
    [FIELD_TAGS] = read_tags,
    [FIELD_OWNER] = read_owner,
    [FIELD_EXPIRES] = read_expiry,
    [FIELD_MAX_VISITS] = read_max_visits,
    [FIELD_REDIRECT_STATUS] = read_status,
    [FIELD_DISABLED] = read_disabled,
    [FIELD_RULES] = read_rules,
    [FIELD_FURTHER_CODES] = read_further_codes,
    [FIELD_TEAM] = read_team,
    [FIELD_ACCESS] = read_access,
    [INPUT_ALIAS] = read_alias,
    [INPUT_RENAME] = read_rename,
    [INPUT_DOMAIN] = read_domain,
    [INPUT_REUSE] = read_reuse,
    [INPUT_PASSWORD] = read_password,
};

static enum status read_field(struct reading *r, enum link_input_use use, json_object *value)
{
    const unsigned traits = r->field->traits;
    const enum role least = traits & BY_ADMIN ? ROLE_ADMIN : ROLE_AUTHOR;

    if (r->caller->role < least && !(traits & BY_ANYONE))
        return r->caller->role == ROLE_ANONYMOUS
                   ? error_set(r->error, ST_UNAUTHORIZED,
                               "needs a key; without one, send only url and expireAt")
                   : error_set(r->error, ST_FORBIDDEN, "needs an %s key", role_name(least));
    if (traits & AT_CREATION && use != FOR_CREATION)
        return error_set(r->error, ST_INVALID, "can be given only when the link is created");
    if (traits & AT_EDIT && use != FOR_EDIT)
        return error_set(r->error, ST_INVALID, "can be given only when the link is edited");
    return (readers[r->field - link_fields] ?: read_by_kind)(r, value);
}

static enum status check_forwarded_target(struct task *task, struct slice target)
{
    if (!forward_accepts(target))
        return error_set(task->error, ST_INVALID,
                         FORWARD_MARK " may stand only after the host and a slash: %.*s",
                         SLICE_BRIEF(target));

    struct url bare;
    TRY(url_parse(forward_path(target, (struct path_rest){ 0 }, task->arena), task->arena,
                  task->error, &bare));
    return target_check_loop(task->settings, &bare, task->arena, task->error);
}

static enum status check_forwarding(struct task *task, const struct link *link)
{
    TRY(error_blame(task->error, "url", check_forwarded_target(task, link->target)));
    for (struct rule_targets targets = rules_targets(rules_compile(link->rules, task->arena));
         rule_targets_next(&targets);)
        if (check_forwarded_target(task, targets.url) != ST_OK)
            return error_in(task->error, "rules", ST_INVALID, "rule %zu: %s",
                            targets.rule.index + 1, task->error->detail);
    return ST_OK;
}

static enum status read_fields(struct task *task, const struct caller *caller,
                               enum link_input_use use, json_object *members, struct link *link)
{
    const char *names[FIELD_COUNT + 1] = { 0 }, **name = names;

    FOR_LINK_FIELDS (field, SETTABLE)
        *name++ = field->name;
    TRY(json_expect_members(members, names, task->error));
    if (use == FOR_CREATION && !json_object_object_get(members, "url"))
        return error_in(task->error, "url", ST_INVALID, "is required");

    const struct slice codes = text_with_line(task->arena, link->further_codes, link->key.code);
    FOR_LINK_FIELDS (field, SETTABLE) {
        struct reading r = { task, task->error, caller, link, codes, field };
        json_object *value;

        if (json_object_object_get_ex(members, field->name, &value))
            TRY(error_blame(task->error, field->name, read_field(&r, use, value)));
    }
    return ST_OK;
}

enum status link_input_check(struct task *task, const struct caller *caller, json_object *members)
{
    return read_fields(task, caller, FOR_EDIT, members, &(struct link){ 0 });
}

enum status link_input_read(struct task *task, const struct caller *caller, enum link_input_use use,
                            json_object *members, struct link *link)
{
    TRY(read_fields(task, caller, use, members, link));
    if (!caller_may_use_domain(caller, link->key.domain))
        return error_in(task->error, "domain", ST_FORBIDDEN,
                        "this key is confined to other domains");
    if (link->expire_ms != 0 && link->valid_from_ms >= link->expire_ms)
        return error_in(task->error, "validFrom", ST_INVALID, "must lie before the expiry");
    return link->forward_path ? check_forwarding(task, link) : ST_OK;
}
