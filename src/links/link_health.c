#include "links/link_health.h"

#include "store/checks.h"
#include "url/forward.h"

static void add_target(struct text *lines, const struct link *link, struct slice url)
{
    const bool is_template = link->forward_path && slice_find(url, SLICE(FORWARD_MARK)) < url.len;

    if (url_is_http(url) && !is_template && !slice_has_line(text_slice(lines), url)) {
        text_add(lines, url);
        text_char(lines, '\n');
    }
}

struct slice link_health_targets(const struct link *link, struct arena *arena)
{
    struct text lines = text_in(arena);

    if (link->deleted || link->disabled || link->password_hash.len > 0 || link->max_visits != 0 ||
        link->access.len > 0 || link->confirm)
        return SLICE("");
    add_target(&lines, link, link->target);
    for (struct rule_targets targets = rules_targets(rules_compile(link->rules, arena));
         rule_targets_next(&targets);)
        add_target(&lines, link, targets.url);
    return text_slice(&lines);
}

void link_health_forget(struct link *link)
{
    link->health = link->broken_url = link->broken_reason = SLICE("");
    link->broken_status = 0;
}

enum status link_health_follow_edit(struct task *task, const struct link *before,
                                    struct link *after)
{
    if (before->has_fetched_title && !slice_equal(before->title, after->title))
        after->has_fetched_title = false;
    if ((before->health.len == 0 && before->checked_ms == 0) ||
        slice_equal(link_health_targets(before, task->arena),
                    link_health_targets(after, task->arena)))
        return ST_OK;
    link_health_forget(after);
    after->checked_ms = 0;
    after->check_remark = SLICE("");
    return store_check_remove(task, before->id);
}
