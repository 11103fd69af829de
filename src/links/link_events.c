#include "links/link_events.h"

#include "links/present.h"

enum { PENDING_PER_LINK_MAX = 16 };

/* Its data is the link as an admin would have been shown it at that time. */
static struct event event_of(const struct task *task, const struct link_edit *edit, int64_t id,
                             int64_t at_ms)
{
    static const struct caller admin = { .role = ROLE_ADMIN };
    const struct link *link = edit->after;
    struct arena document = { 0 };
    json_object *data = json_root_object(&document);
    struct task then = *task;

    then.now.unix_ms = at_ms;
    present_link(&then, &admin, link, data);
    json_add_optional_text(data, "by", edit->by);
    if (edit->type == EVENT_LINK_UPDATED)
        json_add_written(data, "previous", edit->previous);

    const struct event event = {
        .id = id,
        .at_ms = at_ms,
        .type = edit->type,
        .link_id = link->id,
        .key = link->key,
        .owner = link->owner,
        .team = link->deleted ? edit->before->team : link->team, /* An erasure clears it. */
        .is_protected = link->password_hash.len + edit->before->password_hash.len > 0,
        .data = arena_copy(task->arena, json_write(data)),
    };
    arena_free(&document);
    return event;
}

struct event link_event_of_creation(const struct task *task, const struct link *link)
{
    struct link fresh = *link;

    fresh.visits = fresh.bot_visits = fresh.used_visits = fresh.checked_ms = 0;
    fresh.check_remark = SLICE("");
    return event_of(
        task, &(struct link_edit){ &fresh, &fresh, EVENT_LINK_CREATED, .by = link->created_by },
        event_id_of_change(link->id), link->created_ms);
}

static bool is_used_up(const struct link *link)
{
    return link->max_visits != 0 && link->used_visits >= link->max_visits;
}

/* An earlier release changes an expiry without cancelling its event, and a sync may raise a limit
 * together with the visits. */
static bool is_true_of(const struct pending_event *pending, const struct link *link)
{
    return !link->deleted &&
           (pending->type == EVENT_LINK_EXPIRED ? link->expire_ms == pending->due_ms
                                                : is_used_up(link));
}

enum status link_events_publish(struct task *task, struct counter *counter,
                                const struct pending_event *pending, const struct link *link)
{
    if (!is_true_of(pending, link))
        return ST_OK;

    const struct event event =
        event_of(task, &(struct link_edit){ link, link, .type = pending->type },
                 event_take_id(counter), pending->due_ms);
    return store_events_add(task, &event, 1);
}

enum status link_events_before_change(struct task *task, struct counter *counter,
                                      const struct link *link)
{
    struct pending_events due, published = { 0 };

    if (link->deleted)
        return ST_OK;
    if (link->change == link->id && event_id_of_change(link->id) > counter->events_after) {
        const struct event creation = link_event_of_creation(task, link);
        TRY(store_events_add(task, &creation, 1));
    }
    if (link->expire_ms == 0 && link->max_visits == 0)
        return ST_OK;
    TRY(store_pending_due(task, link->id, PENDING_PER_LINK_MAX, &due));
    for (size_t i = 0; i < due.count; i++) {
        if (!is_true_of(&due.items[i], link))
            continue; /* Left for the publisher: a visit may have come since the link was read. */
        TRY(link_events_publish(task, counter, &due.items[i], link));
        *arena_append(task->arena, &published) = due.items[i];
    }
    return store_pending_remove(task, published);
}

static int64_t coming_expiry(const struct task *task, const struct link *link)
{
    return !link->deleted && link->expire_ms > task->now.unix_ms ? link->expire_ms : 0;
}

static void expect(struct task *task, struct pending_events *pending, enum event_type type,
                   const struct link *link, int64_t due_ms)
{
    if (due_ms != 0)
        *arena_append(task->arena, pending) =
            (struct pending_event){ .type = type, .due_ms = due_ms, .link_id = link->id };
}

enum status link_events_after_insert(struct task *task, struct link *const *links, size_t count)
{
    struct pending_events pending = { 0 };

    for (size_t i = 0; i < count; i++)
        expect(task, &pending, EVENT_LINK_EXPIRED, links[i], coming_expiry(task, links[i]));
    return pending.count > 0 ? store_pending_add(task, pending.items, pending.count) : ST_OK;
}

static enum status update_pending(struct task *task, const struct link *before,
                                  const struct link *after)
{
    struct pending_events pending = { 0 };

    if (coming_expiry(task, before) != coming_expiry(task, after)) {
        store_pending_cancel(task, after->id, EVENT_LINK_EXPIRED);
        expect(task, &pending, EVENT_LINK_EXPIRED, after, coming_expiry(task, after));
    }
    if (after->max_visits != before->max_visits && is_used_up(after) && !is_used_up(before))
        expect(task, &pending, EVENT_LINK_EXHAUSTED, after, task->now.unix_ms);
    return store_pending_add(task, pending.items, pending.count);
}

enum status link_events_after_change(struct task *task, const struct link_edit *edit)
{
    if (edit->before->deleted)
        return ST_OK;

    const struct event event =
        event_of(task, edit, event_id_of_change(edit->after->change), task->now.unix_ms);
    TRY(store_events_add(task, &event, 1));
    if (edit->before->password_hash.len == 0 && edit->after->password_hash.len > 0)
        TRY(store_events_protect(task, event.link_id));
    return update_pending(task, edit->before, edit->after);
}
