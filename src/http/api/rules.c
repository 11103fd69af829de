/* rules.c: POST /api/v1/rules/try. */
#include "http/input.h"
#include "http/routes.h"
#include "links/input.h"
#include "links/trial.h"

static enum status read_facts(struct task *task, json_object *visitor, struct form *out)
{
    static const char *const names[] = { TRIAL_NAMES NULL };

    TRY(json_expect_members(visitor, names, task->error));
    for (const char *const *name = names; *name; name++) {
        struct slice value = SLICE("");

        TRY(json_member_text(visitor, *name, task->error, &value));
        form_add(out, slice_of(*name), value, task->arena);
    }
    return ST_OK;
}

enum status handle_try_rules(struct exchange *x)
{
    struct task *task = &x->task;
    json_object *members, *answer = json_root_object(task->arena);
    struct form facts = { 0 };
    struct slice rules;

    TRY(input_expect_none(x));
    TRY(input_json_links(x, 1, &members));
    TRY(json_expect_members(members, (const char *const[]){ "rules", "visitor", NULL },
                            task->error));
    TRY(error_blame(task->error, "rules",
                    link_read_rules(task, json_object_object_get(members, "rules"), &rules)));
    if (json_object_object_get(members, "visitor"))
        TRY(read_facts(task, json_object_object_get(members, "visitor"), &facts));
    TRY(trial_run(task, rules, facts, answer));
    return reply_json(x, 200, answer);
}
