#include "links/present.h"

#include "base/url.h"
#include "config/settings.h"
#include "links/short_url.h"

/* Those that an edit can change. */
static void write_editable(const struct link *link, struct slice target, json_object *object)
{
    json_add_optional_text(object, "url", target);
    json_add_time(object, "expireAt", link->expire_ms);
    json_add_time(object, "validFrom", link->valid_from_ms);
    json_add_optional_text(object, "title", link->title);

    json_object *tags = json_add_array(object, "tags");
    for (struct slice rest = link->tags, tag; slice_next_item(&rest, '\n', &tag);)
        json_add_text(tags, NULL, tag);

    json_add_optional_text(object, "owner", link->owner);
    json_add_bool(object, "disabled", link->disabled);
    json_add_bool(object, "banned", link->banned);
    json_add_optional_int(object, "redirectStatus", link->redirect_status);
    json_add_bool(object, "forwardQuery", link->forward_query);
    json_add_bool(object, "hasPassword", link->password_hash.len > 0);
    json_add_optional_int(object, "maxVisits", link->max_visits);
}

void present_link(const struct task *task, const struct caller *caller, const struct link *link,
                  json_object *object)
{
    const int64_t visits_left = link->max_visits - link->used_visits;

    json_add_text(object, "id", link->key.code);
    json_add_text(object, "shortUrl", short_url_of(task, link->key));
    write_editable(link, caller_sees_target(caller, link) ? link->target : SLICE(""), object);
    if (link->max_visits != 0)
        json_add_int(object, "visitsLeft", visits_left > 0 ? visits_left : 0);
    else
        json_add_null(object, "visitsLeft");
    json_add_text(object, "domain",
                  link->key.domain.len > 0 ? link->key.domain : task->settings->served.first->host);
    json_add_str(object, "state", link_state_name(link_state(link, task->now.unix_ms)));
    json_add_int(object, "visits", link->visits);
    json_add_int(object, "botVisits", link->bot_visits);
    json_add_time(object, "createdAt", link->created_ms);
    json_add_time(object, "updatedAt", link->updated_ms);
}

static json_object *snapshot_of(const struct task *task, const struct link *link)
{
    json_object *object = json_root_object(task->arena);

    write_editable(link, link->target, object);
    json_add_bool(object, "deleted", link->deleted);
    json_add_bool(object, "freed", link->freed);
    return object;
}

struct slice present_difference(const struct task *task, const struct link *before,
                                const struct link *after)
{
    json_object *former = snapshot_of(task, before), *current = snapshot_of(task, after);
    json_object_iter member;

    json_object_object_foreachC (current, member)
        if (json_object_equal(member.val, json_object_object_get(former, member.key)))
            json_object_object_del(former, member.key);

    /* That there was another password is told, but nothing about it. */
    if (!slice_equal(before->password_hash, after->password_hash))
        json_add_bool(former, "hasPassword", before->password_hash.len > 0);
    return json_object_object_length(former) > 0 ? json_write(former) : SLICE("");
}

void present_links(const struct task *task, const struct caller *caller, struct links links,
                   json_object *array)
{
    for (size_t i = 0; i < links.count; i++)
        present_link(task, caller, &links.items[i], json_add_object(array, NULL));
}
