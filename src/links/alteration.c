#include "links/alteration.h"

#include "links/tags.h"
#include "links/target.h"

static enum status check_set(struct task *task, const struct caller *caller, json_object *set)
{
    FOR_LINK_FIELDS (field, SETTABLE) {
        const bool is_code =
            field == &link_fields[INPUT_RENAME] || field == &link_fields[FIELD_FURTHER_CODES];

        if (is_code && json_object_object_get_ex(set, field->name, NULL))
            return error_in(task->error, field->name, ST_INVALID,
                            "can be given for only one link at a time");
    }

    /* A job would have to store it, and could not tell which links have it already. */
    if (json_object_object_get(set, "password"))
        return error_in(task->error, "password", ST_INVALID,
                        "can be set on only one link at a time; null removes it from many");
    return link_input_check(task, caller, set);
}

static enum status read_tags(struct task *task, json_object *request, const char *name,
                             struct slice *out)
{
    json_object *value = json_object_object_get(request, name);
    struct link link = { 0 };

    TRY(error_blame(task->error, name, tags_read(task, value, &link)));
    *out = link.tags;
    return ST_OK;
}

static enum status read_host(struct task *task, json_object *hosts, const char *name,
                             struct slice *out)
{
    struct slice raw = { 0 };

    TRY(json_member_text(hosts, name, task->error, &raw));
    if (url_parse_host(slice_trim(raw), task->arena, task->error, out) != ST_OK ||
        !url_host_is_plain(*out))
        return error_in(task->error, name, ST_INVALID,
                        "must be a host name such as example.com, without a scheme, port or path");
    *out = url_host_undotted(*out);
    return ST_OK;
}

static enum status read_hosts(struct task *task, json_object *hosts, struct alteration *out)
{
    TRY(json_expect_members(hosts, (const char *const[]){ "from", "to", NULL }, task->error));
    TRY(read_host(task, hosts, "from", &out->old_host));
    return read_host(task, hosts, "to", &out->new_host);
}

enum status alteration_read(struct task *task, const struct caller *caller, json_object *request,
                            struct alteration *out)
{
    json_object *hosts = json_object_object_get(request, "replaceHost");
    struct error *error = task->error;

    *out = (struct alteration){ caller, .set = json_object_object_get(request, "set") };
    if (out->set)
        TRY(error_blame(error, "set", check_set(task, caller, out->set)));
    TRY(read_tags(task, request, "removeTags", &out->remove_tags));
    TRY(read_tags(task, request, "addTags", &out->add_tags));
    if (hosts)
        TRY(error_blame(error, "replaceHost", read_hosts(task, hosts, out)));

    for (struct slice rest = out->add_tags, tag; slice_next_line(&rest, &tag);)
        if (slice_has_line(out->remove_tags, tag))
            return error_in(error, "addTags", ST_INVALID, "'%.*s' is to be removed as well",
                            SLICE_ARG(tag));
    if ((!out->set || json_object_object_length(out->set) == 0) && !hosts &&
        out->remove_tags.len + out->add_tags.len == 0)
        return error_set(error, ST_INVALID,
                         "name something to change, in set, addTags, removeTags or replaceHost");
    return ST_OK;
}

static enum status alter_tags(struct task *task, const struct alteration *alteration,
                              struct link *link)
{
    struct slice rest = link->tags, tag;

    for (link->tags = SLICE(""); slice_next_line(&rest, &tag);)
        if (!slice_has_line(alteration->remove_tags, tag))
            link->tags = text_with_line(task->arena, link->tags, tag);
    for (rest = alteration->add_tags; slice_next_line(&rest, &tag);)
        TRY(tags_add(task, tag, link));
    return ST_OK;
}

struct replacing {
    struct task *task;
    const struct alteration *alteration;
    bool has_replaced;
};

static enum status replace_in_url(void *context, struct slice url, struct slice *out)
{
    struct replacing *replacing = context;
    struct task *task = replacing->task;
    const struct slice host = url_host_of(url);
    struct text moved = text_in(task->arena);

    *out = url;
    if (!slice_equal_nocase(url_host_undotted(host), replacing->alteration->old_host))
        return ST_OK;

    const size_t start = (size_t)(host.ptr - url.ptr);
    text_add(&moved, slice_head(url, start));
    text_add(&moved, replacing->alteration->new_host);
    text_add(&moved, slice_skip(url, start + host.len));
    replacing->has_replaced = true;
    return target_parse(task->settings, text_slice(&moved), task->arena, task->error, out);
}

static enum status replace_in_rules(struct task *task, const struct alteration *alteration,
                                    struct link *link)
{
    struct replacing replacing = { task, alteration, false };
    json_object *json;
    struct slice rules;

    if (link->rules.len == 0)
        return ST_OK;
    TRY(json_parse(link->rules, RULES_JSON_ITEMS, task->arena, task->error, &json));
    TRY(rules_read(json, (struct target_reader){ replace_in_url, &replacing }, task->arena,
                   task->error, &rules));
    if (replacing.has_replaced)
        link->rules = rules;
    return ST_OK;
}

enum status alteration_apply(struct task *task, const struct alteration *alteration,
                             struct link *link)
{
    struct replacing replacing = { task, alteration, false };
    struct error *error = task->error;

    if (link->deleted && alteration->caller->role != ROLE_ADMIN)
        return error_set(error, ST_FORBIDDEN, "only an admin may change a deleted link");
    if (alteration->bans)
        link->disabled = link->banned = true;
    if (alteration->set)
        TRY(link_input_read(task, alteration->caller, FOR_EDIT, alteration->set, link));
    TRY(error_blame(error, "tags", alter_tags(task, alteration, link)));
    if (alteration->old_host.len == 0)
        return ST_OK;
    TRY(error_blame(error, "url", replace_in_url(&replacing, link->target, &link->target)));
    return error_blame(error, "rules", replace_in_rules(task, alteration, link));
}
