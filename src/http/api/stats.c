/* stats.c: the routes that report visits. */
#include "visits/stats.h"
#include "http/input.h"
#include "http/routes.h"

/* The plus sign of an offset, if it was typed into the query as it is, has become a space. */
static struct slice time_of(struct exchange *x, const char *name)
{
    struct slice offset = input_query(x, name);
    const struct slice time = slice_cut(&offset, ' ');

    return offset.len > 0
               ? text_format(x->task.arena, "%.*s+%.*s", SLICE_ARG(time), SLICE_ARG(offset))
               : time;
}

static struct stats_options options_of(struct exchange *x)
{
    return (struct stats_options){
        .from = time_of(x, "from"),
        .to = time_of(x, "to"),
        .interval = input_query(x, "interval"),
        .filters = input_parameters(x),
        .limit = input_query(x, "limit"),
    };
}

enum status handle_link_stats(struct exchange *x)
{
    static const char *const known[] = { "from", "to", "interval", "domain", NULL };
    const struct stats_options options = options_of(x);
    json_object *report = json_root_object(x->task.arena);
    struct link_key key;

    TRY(input_expect(x, known));
    TRY(input_link_key(x, &key));
    TRY(stats_link(&x->task, &x->caller, key, &options, report));
    return reply_json(x, 200, report);
}

enum status handle_stats(struct exchange *x)
{
    static const char *const known[] = { "from", "to", "tag", "limit", NULL };
    const struct stats_options options = options_of(x);
    json_object *report = json_root_object(x->task.arena);

    TRY(input_expect(x, known));
    TRY(stats_overview(&x->task, &x->caller, &options, report));
    return reply_json(x, 200, report);
}
