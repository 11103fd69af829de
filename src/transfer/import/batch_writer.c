#include "transfer/import/batch_writer.h"

#include "events/imports.h"
#include "links/code.h"
#include "transfer/import/batch_attempt.h"

/* What hangs on a new link needs its id. */
static enum status write_rest(struct batch_attempt *p)
{
    const int64_t last_old_id = p->change ? change_last_number(p->change) : 0;

    if (p->change)
        TRY(change_insert(p->task, p->change, p->inserts, p->insert_count));
    for (size_t i = 0; i < p->batch->count; i++) {
        struct entry *entry = p->batch->open[i];
        if (entry->outcome != OUTCOME_CREATED)
            continue;
        entry->origin.link_id = p->links[i].id;
        if (!entry->is_exact)
            entry->origin.first_import_ms = p->batch->memory->first_import_ms;
        if (entry->origin.digests.len > 0)
            p->origins.items[p->origins.count++] = entry->origin;
        batch_add_visits(
            p, entry,
            (struct visit_total){ p->links[i].id, entry->link.visits, entry->link.bot_visits });
    }
    if (!p->change)
        return ST_OK;
    TRY(store_origins_put(p->task, p->origins));
    return store_visits_add(p->task, p->totals, p->total_count, last_old_id);
}

/* A sync that adds only visits to a link changes nothing in it. */
static struct imported count_stored(const struct batch *batch)
{
    struct imported counts = { .stored_before = batch->memory->stored };

    for (size_t i = 0; i < batch->count; i++) {
        counts.created += batch->open[i]->outcome == OUTCOME_CREATED;
        counts.updated += batch->open[i]->is_edited;
    }
    return counts;
}

static enum status attempt(struct task *task, struct change *change, void *context)
{
    const struct batch *batch = context;
    const int64_t after_change = change ? change_last_number(change) : 0;
    struct batch_attempt p = {
        .batch = batch,
        .task = task,
        .change = change,
        .links = arena_new(task->arena, struct link, batch->count),
        .inserts = arena_new(task->arena, struct link *, batch->count),
        .origins.items = arena_new(task->arena, struct origin, batch->count),
        .totals = arena_new(task->arena, struct visit_total, batch->count),
    };

    for (size_t i = 0; i < batch->count; i++) {
        batch->open[i]->message.len = 0;
        batch->open[i]->added_visits = 0;
        batch->open[i]->is_edited = false;
        p.links[i] = batch->open[i]->link;
        if (p.links[i].key.code.len == 0)
            p.links[i].key.code = code_generate(task->settings, p.links[i].key.domain, task->arena);
    }
    TRY(batch_load(&p));
    for (size_t i = 0; i < batch->count; i++)
        TRY(batch_decide(&p, batch->open[i], &p.links[i]));
    TRY(write_rest(&p));
    if (!change)
        return ST_OK;

    struct imported imported = count_stored(batch);
    imported.after_change = after_change;
    imported.last_change = change_last_number(change);
    return imports_announce(task, imported);
}

enum status batch_writer_write(struct task *task, const struct import_options *options,
                               struct pace *pace, struct batch_memory *memory,
                               struct entry *entries, size_t count)
{
    struct batch batch = { options, memory, arena_new(task->arena, struct entry *, count), 0,
                           true };

    for (size_t i = 0; i < count; i++)
        if (entries[i].outcome == OUTCOME_OPEN)
            batch.open[batch.count++] = &entries[i];
    if (batch.count == 0)
        return ST_OK;
    if (options->dry_run || options->verify)
        return attempt(task, NULL, &batch);

    batch.looks = !memory->expects_new;
    enum status status = pace_run_change(task, pace, attempt, &batch);
    if (status == ST_CONFLICT && !batch.looks) {
        batch.looks = true;
        status = pace_run_change(task, pace, attempt, &batch);
    }

    const struct imported stored = count_stored(&batch);
    memory->expects_new = stored.created == (int64_t)batch.count;
    memory->stored += stored.created + stored.updated;
    return status;
}
