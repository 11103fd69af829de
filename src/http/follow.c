/* GET /CODE: finds the link that a visitor means. http/arrive.c says what they then get. */
#include "base/metrics.h"
#include "http/arrive.h"
#include "http/routes.h"
#include "links/code.h"
#include "links/lookup.h"

/* Enough for the end of a sentence such as: ("see s.example/abc/"). */
enum { TRIMS_MAX = 5 };

struct following {
    struct slice code;
    int trims;
    bool wants_preview;
    struct lookup lookup;
};

static step_fn drive;

static enum status ask_memory(struct exchange *x)
{
    lookup_ask_memory(&x->task, &((struct following *)x->state)->lookup);
    return drive(x);
}

static enum status prefetch(struct exchange *x)
{
    lookup_prefetch(&x->task, &((struct following *)x->state)->lookup);
    return exchange_move(x, LANE_LOOP, ask_memory);
}

static enum status ask_store(struct exchange *x)
{
    lookup_ask_store(&x->task, &((struct following *)x->state)->lookup);
    return exchange_move(x, LANE_LOOP, drive);
}

/* Moves on to the next code that the path could mean. */
static bool shorten(struct following *following)
{
    if (++following->trims > TRIMS_MAX)
        return false;
    if (following->wants_preview || !slice_ends(following->code, SLICE("+")))
        return code_trim(&following->code);
    following->wants_preview = true;
    following->code.len--;
    return true;
}

static enum status look_up(struct exchange *x)
{
    struct following *following = x->state;

    while (!code_is_well_formed(following->code) || code_is_reserved(following->code)) {
        if (!shorten(following)) {
            metrics_count(&x->task, METRIC_MALFORMED);
            return arrive_nowhere(x, VERDICT_UNKNOWN);
        }
    }
    lookup_begin(&x->task, (struct link_key){ x->request.domain->name, following->code },
                 x->arrived.ns, &following->lookup);
    return exchange_move(x, LANE_LOOP, prefetch);
}

static enum status drive(struct exchange *x)
{
    struct following *following = x->state;
    struct lookup *lookup = &following->lookup;

    switch (lookup->next) {
    case LOOKUP_PAUSE:
        return exchange_wait(x, lookup->resume_ns, ask_memory);
    case LOOKUP_ASK_CACHE:
        return exchange_gather(x, LANE_CACHE, lookup_ask_cache, lookup, 0, drive);
    case LOOKUP_ASK_STORE:
        return exchange_move(x, LANE_LOOKUP, ask_store);
    case LOOKUP_FAILED:
        return error_set(x->task.error, ST_UNAVAILABLE, "the link could not be looked up");
    case LOOKUP_DONE:
        break;
    }
    if (lookup->record.link_id == 0 && shorten(following))
        return look_up(x);
    return arrive(x, lookup->key, &lookup->record, following->wants_preview);
}

enum status handle_follow(struct exchange *x)
{
    struct following *following = arena_take(x->task.arena, sizeof *following);

    *following = (struct following){ .code = routes_argument(x, "*") };
    x->state = following;
    return look_up(x);
}
