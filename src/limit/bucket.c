#include "limit/bucket.h"

static struct pour_result offer(const struct bucket_shape *shape, int64_t backlog_ns,
                                struct pour pour)
{
    int64_t room = pour.must_not_wait ? shape->at_once : shape->burst;
    int64_t filled_ns = backlog_ns + pour.volume_ns;

    if (pour.volume_ns > 0 && filled_ns > room * shape->drip_ns)
        return (struct pour_result){ true, filled_ns - room * shape->drip_ns, backlog_ns };
    return (struct pour_result){
        .wait_ns = bucket_backlog(filled_ns, shape->at_once * shape->drip_ns),
        .backlog_ns = pour.kind == POUR_ADD ? filled_ns : backlog_ns,
    };
}

struct pour_result bucket_pour(const struct bucket_shape *shape, int64_t backlog_ns,
                               struct pour pour)
{
    if (pour.kind == POUR_SET)
        return (struct pour_result){ .backlog_ns = pour.volume_ns };
    if (pour.kind == POUR_UNDO)
        return (struct pour_result){ .backlog_ns = bucket_backlog(backlog_ns, pour.volume_ns) };
    return offer(shape, backlog_ns, pour);
}

int64_t bucket_level(const struct bucket_shape *shape, int64_t backlog_ns)
{
    int64_t level = (backlog_ns + shape->drip_ns - 1) / shape->drip_ns;

    return level < shape->burst ? level : shape->burst;
}

int64_t bucket_rescale(const struct bucket_shape *shape, int64_t backlog_ns, double old_drip_ns)
{
    double level = (double)backlog_ns / old_drip_ns;

    if (level >= (double)shape->burst)
        return shape->burst * shape->drip_ns;
    return (int64_t)(level * (double)shape->drip_ns);
}
