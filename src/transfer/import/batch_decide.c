/* batch_decide.c: compares an entry with what is stored, and creates, syncs, keeps or rejects it.
 */
#include "links/code.h"
#include "links/further_codes.h"
#include "links/short_url.h"
#include "store/pending_events.h"
#include "transfer/import/batch_attempt.h"
#include "transfer/import/batch_writer.h"
#include "transfer/import/merge.h"
#include "transfer/import/provenance.h"
#include "transfer/import/verify.h"

static bool may_have_twins(const struct task *task, const struct entry *entry)
{
    return !entry->is_exact && entry->link.key.code.len > 0 &&
           link_key_may_have_twins(task, entry->link.key);
}

static enum status load_twins(struct batch_attempt *p)
{
    struct link_keys keys = { 0 };

    for (size_t i = 0; i < p->batch->count; i++)
        if (may_have_twins(p->task, p->batch->open[i]))
            *arena_append(p->task->arena, &keys) = p->links[i].key;
    return holders_read(p->task, keys, &p->holders);
}

static struct link_key former_key_of(const struct entry *entry)
{
    return (struct link_key){ entry->link.key.domain, entry->former_code };
}

static enum status load_existing(struct batch_attempt *p)
{
    const struct batch *batch = p->batch;
    struct link_key *keys = arena_new(p->task->arena, struct link_key, 2 * batch->count);
    int64_t *request_keys = arena_new(p->task->arena, int64_t, batch->count);
    size_t key_count = 0, request_count = 0;

    for (size_t i = 0; i < batch->count; i++) {
        keys[key_count++] = p->links[i].key;
        if (batch->open[i]->former_code.len > 0)
            keys[key_count++] = former_key_of(batch->open[i]);
        if (p->links[i].request_key != 0)
            request_keys[request_count++] = p->links[i].request_key;
    }
    return existing_links_load(p->task, keys, key_count, request_keys, request_count, &p->existing);
}

enum status batch_load(struct batch_attempt *p)
{
    if (p->batch->looks)
        TRY(load_existing(p));
    return load_twins(p);
}

/* Rejects the entry if its link cannot be stored yet. */
static enum status admit(struct batch_attempt *p, struct entry *entry, const struct link *link)
{
    const enum status status = p->change ? change_admit(p->task, p->change, link) : ST_OK;

    if (status == ST_CONFLICT)
        entry_reject(p->task, entry);
    return status == ST_CONFLICT ? ST_OK : status;
}

void batch_add_visits(struct batch_attempt *p, struct entry *entry, struct visit_total total)
{
    entry->added_visits = total.visits;
    if (total.visits > 0 || total.bot_visits > 0)
        p->totals[p->total_count++] = total;
}

static enum status create(struct batch_attempt *p, struct entry *entry, struct link *link,
                          const struct link *tombstone)
{
    const uint64_t naming = COLUMN_BIT(COLUMN_CODE) | COLUMN_BIT(COLUMN_SHORT_URL);

    entry->outcome = OUTCOME_CREATED;
    TRY(admit(p, entry, link));
    if (entry->outcome == OUTCOME_REJECTED)
        return ST_OK;
    if (entry->link.key.code.len == 0) {
        if (!tombstone)
            TRY(batch_find_free_code(p, link));
        if (p->change && entry->given & naming)
            entry->message = text_format(p->task->arena, "it has no code, and was given %.*s",
                                         SLICE_ARG(link->key.code));
    } else if (link->request_key != 0 && batch_has_request(p, link)) {
        link->request_key = link->request_digest = 0;
    }
    if (!link->deleted)
        TRY(batch_keep_further_codes(p, entry, link));
    if (tombstone && p->change)
        return change_succeed(p->task, p->change, tombstone, link);
    p->inserts[p->insert_count++] = link;
    return ST_OK;
}

static enum status synchronise(struct batch_attempt *p, struct entry *entry, struct link *link,
                               const struct link *stored, const struct origin *origin)
{
    entry->outcome = OUTCOME_UNCHANGED;
    if (stored->deleted || !merge_has_news(origin, entry))
        return ST_OK;

    struct merged merged = merge(stored, origin, entry, p->task->arena);
    TRY(admit(p, entry, &merged.link));
    if (entry->outcome == OUTCOME_REJECTED)
        return ST_OK;
    p->origins.items[p->origins.count++] = merged.origin;
    entry->is_uncounted = merged.is_uncounted;
    batch_add_visits(p, entry,
                     (struct visit_total){ stored->id, merged.new_visits, merged.new_bot_visits });
    if (merged.link_changed || merged.new_visits + merged.new_bot_visits > 0)
        entry->outcome = OUTCOME_UPDATED;
    if (merged.contested.len > 0)
        entry->message = text_format(
            p->task->arena, "%.*s was edited both here and at the source; Runnel's %.*s is kept",
            SLICE_ARG(short_url_of(p->task, stored->key)), SLICE_ARG(merged.contested));
    else if (merged.link_changed)
        entry->message = entry->warning;
    if (merged.new_used_visits > 0 && p->change) {
        TRY(store_link_add_used(p->task, stored->id, merged.new_used_visits));
        store_pending_add_if_exhausted(p->task, stored->id, merged.new_used_visits);
    }
    if (!merged.link_changed || !p->change)
        return ST_OK;
    *link = merged.link;
    entry->is_edited = true;
    return change_update(p->task, p->change, p->batch->options->caller, "sync", stored, link);
}

static bool is_by_further_code(const struct entry *entry, const struct link *stored)
{
    return slice_has_line(stored->further_codes, entry->link.key.code);
}

static void conflict(struct batch_attempt *p, struct entry *entry, const struct link *stored,
                     bool is_ours)
{
    struct task *task = p->task;
    struct slice short_url = short_url_of(task, stored->key);
    struct slice target = slice_head(stored->target, 150);
    const char *remedy = is_ours ? "; a sync merges the changes of both sides" : "";

    if (is_by_further_code(entry, stored))
        entry_conclude(task, entry, OUTCOME_REJECTED,
                       "conflict: %.*s is a further code of %.*s, which leads to %.*s",
                       SLICE_ARG(entry->link.key.code), SLICE_ARG(short_url), SLICE_ARG(target));
    else if (stored->deleted)
        entry_conclude(task, entry, OUTCOME_REJECTED, "conflict: %.*s was deleted in Runnel%s",
                       SLICE_ARG(short_url), remedy);
    else if (entry->is_rival)
        entry_conclude(task, entry, OUTCOME_REJECTED, ENTRY_COLLIDES " %.*s, which leads to %.*s",
                       SLICE_ARG(short_url), SLICE_ARG(target));
    else
        entry_conclude(task, entry, OUTCOME_REJECTED, "conflict: %.*s exists, and leads to %.*s%s",
                       SLICE_ARG(short_url), SLICE_ARG(target), remedy);
}

/* A row without a code finds its tombstone by request key, and can succeed it only under its code.
 * A row that names that code comes first. */
static bool takes_over(struct batch_attempt *p, const struct entry *entry, struct link *link,
                       const struct link *stored)
{
    if (!stored->deleted || !stored->freed)
        return false;
    link->key = stored->key;
    return entry->link.key.code.len > 0 || !batch_wants_code(p, link);
}

/* A link that was made here, or came from elsewhere, takes nothing from the source. */
static void keep_stored(struct batch_attempt *p, struct entry *entry, const struct link *stored,
                        bool is_ours)
{
    entry->outcome = OUTCOME_UNCHANGED;
    if (!is_ours && !entry->is_exact && merge_adds_to(stored, entry))
        entry->message = text_format(
            p->task->arena,
            "%.*s exists with this target, so the row's clicks and details are left out",
            SLICE_ARG(short_url_of(p->task, stored->key)));
}

/* Whether stored was imported from this very row. A further code may be the one that it had before
 * it was renamed, or one that the source has since given to another link. */
static bool is_same_link(const struct entry *entry, const struct link *stored,
                         const struct origin *origin)
{
    return !entry->is_exact && !entry->is_rival &&
           provenance_of(origin, entry) != PROVENANCE_OTHER &&
           (!is_by_further_code(entry, stored) || stored->created_ms == entry->link.created_ms ||
            merge_had_target(origin, merge_digest(entry->link.target)));
}

/* A code with other accents is the same link. One in another case is too if it has the same target;
 * otherwise both are kept, since each may have been printed. A backup is restored as it is. */
static enum status create_unless_twin(struct batch_attempt *p, struct entry *entry,
                                      struct link *link, const struct link *tombstone)
{
    struct task *task = p->task;

    if (!may_have_twins(task, entry))
        return create(p, entry, link, tombstone);

    const struct link *twin = holders_find_alike(task, p->holders, link->key, false);
    if (twin && link_key_equal(twin->key, link->key))
        twin = NULL; /* The unique key will tell, and the batch be tried again with reads. */
    if (twin && slice_equal(twin->target, link->target)) {
        keep_stored(p, entry, twin, false);
        return ST_OK;
    }
    if (twin && slice_equal(spelling_of(twin->key.code, SPELLING_COMPOSED, task->arena),
                            spelling_of(link->key.code, SPELLING_COMPOSED, task->arena))) {
        conflict(p, entry, twin, false);
        return ST_OK;
    }
    if (twin)
        entry->message =
            text_format(task->arena,
                        "its code differs from %.*s only in case: each leads to its own "
                        "link, and any third spelling to neither",
                        SLICE_ARG(short_url_of(task, twin->key)));
    holders_add(task, &p->holders, link);
    return create(p, entry, link, tombstone);
}

/* The link that an earlier release made of this row under a wrong code, or NULL. */
static const struct link *find_misnamed(const struct batch_attempt *p, const struct entry *entry)
{
    if (entry->former_code.len == 0)
        return NULL;

    const struct link *stored = existing_link_by_key(&p->existing, former_key_of(entry));
    const struct origin *origin = existing_link_origin(&p->existing, stored);
    return provenance_of(origin, entry) != PROVENANCE_OTHER && !stored->deleted &&
                   (stored->created_ms == entry->link.created_ms ||
                    merge_had_target(origin, merge_digest(entry->link.target)))
               ? stored
               : NULL;
}

/* It keeps its visits and its edits, and the wrong code as a further one. */
static enum status correct_code(struct batch_attempt *p, struct entry *entry, struct link *link,
                                const struct link *stored)
{
    struct task *task = p->task;
    struct link *renamed = arena_new(task->arena, struct link, 1);
    const struct slice old_url = short_url_of(task, stored->key);

    if (!p->batch->options->sync) {
        entry_conclude(task, entry, OUTCOME_REJECTED,
                       "conflict: an earlier import stored it as %.*s; a sync corrects its code",
                       SLICE_ARG(old_url));
        return ST_OK;
    }
    *renamed = *stored;
    if (further_codes_rename(task, entry->link.key.code, renamed) != ST_OK)
        entry_reject(task, entry);
    else
        TRY(admit(p, entry, renamed));
    if (entry->outcome == OUTCOME_REJECTED)
        return ST_OK;
    entry->is_edited = true;
    if (p->change)
        TRY(change_update(task, p->change, p->batch->options->caller, "sync", stored, renamed));
    TRY(synchronise(p, entry, link, renamed, existing_link_origin(&p->existing, stored)));
    if (entry->outcome != OUTCOME_REJECTED)
        entry_conclude(task, entry, OUTCOME_UPDATED,
                       "its code was corrected, and %.*s still leads to it%s%.*s",
                       SLICE_ARG(old_url), entry->message.len > 0 ? "; " : "",
                       SLICE_ARG(entry->message));
    return ST_OK;
}

static bool is_behind(struct batch_attempt *p, const struct entry *entry, const struct link *stored,
                      const struct origin *origin)
{
    if (stored->deleted || !merge_has_news(origin, entry))
        return false;

    const struct merged merged = merge(stored, origin, entry, p->task->arena);
    return merged.link_changed || merged.new_visits + merged.new_bot_visits > 0 ||
           merged.origin.log_end > origin->log_end;
}

enum status batch_decide(struct batch_attempt *p, struct entry *entry, struct link *link)
{
    const struct import_options *options = p->batch->options;
    const struct link *stored = entry->link.key.code.len > 0
                                    ? existing_link_by_key(&p->existing, link->key)
                                    : existing_link_by_request(&p->existing, link->request_key);
    const struct origin *origin = existing_link_origin(&p->existing, stored);
    const bool is_ours = is_same_link(entry, stored, origin);

    if (is_ours && origin->first_import_ms > 0 &&
        slice_equal(origin->program, entry->origin.program))
        p->batch->memory->first_import_ms = origin->first_import_ms;
    if (options->verify)
        verify_entry(p->task, entry, stored);
    else if (is_ours && options->sync)
        return synchronise(p, entry, link, stored, origin);
    else if (stored && stored->deleted == link->deleted &&
             slice_equal(stored->target, link->target))
        keep_stored(p, entry, stored, is_ours);
    else if (!stored && find_misnamed(p, entry))
        return correct_code(p, entry, link, find_misnamed(p, entry));
    else if (!stored || takes_over(p, entry, link, stored))
        return create_unless_twin(p, entry, link, stored);
    else
        conflict(p, entry, stored, is_ours);
    entry->stored_id = stored ? stored->id : 0;
    entry->is_behind = is_ours && is_behind(p, entry, stored, origin);
    entry->is_limited = stored && stored->max_visits > 0;
    return ST_OK;
}
