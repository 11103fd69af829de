#include "links/create.h"

#include "base/metrics.h"
#include "links/change.h"
#include "links/code.h"
#include "links/holders.h"
#include "resolve/cache_state.h"

enum { CODE_ATTEMPTS = 32 };

/* A transaction may be run again, so it works on copies. */
struct draft {
    struct creation result;
    struct creation *asked;
    enum { PENDING, INSERTED, SETTLED } progress;
};

struct batch {
    struct gather *creations;
    struct draft *drafts;
    bool checks_random_codes; /* If not, they are taken to be free, and the unique key will tell. */
};

static bool has_alias(const struct draft *draft)
{
    return draft->asked->link.key.code.len > 0;
}

static void use_existing(struct draft *draft, const struct link *existing)
{
    draft->result.link = *existing;
    draft->progress = SETTLED;
}

static void refuse(struct draft *draft, const char *field, const char *cause)
{
    struct error *error = &draft->result.error;

    draft->result.status = error_in(error, field, ST_CONFLICT, "%s", cause);
    draft->progress = SETTLED;
}

static enum status settle_retries(struct task *task, struct draft **drafts, size_t count)
{
    int64_t *keys = arena_new(task->arena, int64_t, count);
    size_t key_count = 0;
    struct links earlier;

    for (size_t i = 0; i < count; i++)
        if (drafts[i]->result.link.request_key != 0)
            keys[key_count++] = drafts[i]->result.link.request_key;
    TRY(store_links_by_request(task, keys, key_count, &earlier));
    cache_apply_links(task->shared, earlier);

    for (const struct link *first = earlier.items; earlier.count > 0; earlier.count--, first++) {
        for (size_t i = 0; i < count; i++) {
            const struct link *link = &drafts[i]->result.link;
            if (link->request_key != first->request_key)
                continue;
            if (link->request_digest != first->request_digest)
                refuse(drafts[i], "Idempotency-Key", "was already used for a different request");
            else if (first->deleted || !slice_equal(first->owner, link->owner))
                refuse(drafts[i], "Idempotency-Key",
                       "made a link that is since deleted or given away");
            else
                use_existing(drafts[i], first);
        }
    }
    return ST_OK;
}

/* It must work now, and neither add nor drop a restriction. */
static bool is_reusable(const struct task *task, const struct draft *draft,
                        const struct link *existing)
{
    const struct link *wanted = &draft->asked->link;

    return slice_equal(existing->target, wanted->target) &&
           slice_equal(existing->owner, wanted->owner) &&
           link_state(existing, task->now.unix_ms) == LINK_ACTIVE &&
           existing->max_visits == wanted->max_visits && existing->expire_ms == wanted->expire_ms &&
           existing->valid_from_ms == wanted->valid_from_ms && !wanted->disabled &&
           existing->password_hash.len == 0 && wanted->password_hash.len == 0 &&
           slice_equal(existing->key.domain, wanted->key.domain) &&
           slice_equal(existing->rules, wanted->rules) && existing->confirm == wanted->confirm &&
           existing->forward_path == wanted->forward_path &&
           slice_equal(existing->access, wanted->access) &&
           (wanted->team.len == 0 || slice_equal(existing->team, wanted->team)) &&
           (wanted->further_codes.len == 0 ||
            slice_equal(existing->further_codes, wanted->further_codes)) &&
           (!has_alias(draft) || draft->asked->reuses_any_code ||
            slice_equal(existing->key.code, wanted->key.code));
}

static enum status settle_reuse(struct task *task, struct draft *draft)
{
    struct link like = draft->asked->link;
    struct links found;

    if (draft->asked->reuses_any_code)
        like.key.code = SLICE("");
    TRY(store_link_find_like(task, &like, &found));
    cache_apply_links(task->shared, found);
    if (found.count > 0 && is_reusable(task, draft, found.items)) {
        use_existing(draft, found.items);
        draft->result.reused = true;
    }
    return ST_OK;
}

/* Leaves the draft pending if its random code is taken. A conflict is its outcome alone. */
static enum status admit(struct task *task, struct change *change, struct holders holders,
                         struct draft *draft)
{
    const struct link *link = &draft->result.link;
    enum status status = holders_judge(task, holders, draft->result.caller, NULL, link);

    if (!has_alias(draft) && (holders_find(holders, link->key) ||
                              (status != ST_OK && strcmp(task->error->field, "alias") == 0)))
        return ST_OK;
    if (status == ST_OK)
        status = change_admit(task, change, link);
    if (status != ST_CONFLICT) {
        draft->progress = INSERTED;
        return status;
    }
    draft->result.status = status;
    draft->result.error = *task->error;
    draft->progress = SETTLED;
    return ST_OK;
}

/* Whether any of its codes must be looked up. A random one can be left to the unique key. */
static bool needs_holders(const struct task *task, const struct draft *draft)
{
    const struct link *link = &draft->result.link;

    return has_alias(draft) || link->further_codes.len > 0 ||
           link_key_may_have_twins(task, link->key);
}

/* Whether the outcome of one depends on the other's having been stored. */
static bool depends_on(const struct task *task, const struct draft *draft,
                       const struct link *earlier)
{
    const struct link *link = &draft->result.link;

    return link_key_equal(link->key, earlier->key) ||
           (link->request_key != 0 && link->request_key == earlier->request_key) ||
           (draft->result.reuse && is_reusable(task, draft, earlier));
}

/* Settles or inserts what it can. What it leaves pending met a taken id, or must follow another. */
static enum status run_pass(struct task *task, struct change *change, struct draft **drafts,
                            size_t count, bool checks_random_codes)
{
    struct link **fresh = arena_new(task->arena, struct link *, count);
    struct link **stored = arena_new(task->arena, struct link *, count); /* Or about to be. */
    size_t fresh_count = 0, stored_count = 0;
    struct link_keys keys = { 0 };
    struct holders holders;

    for (size_t i = 0; i < count; i++) {
        struct link *link = &drafts[i]->result.link;

        if (!has_alias(drafts[i]))
            link->key.code = code_generate(task->settings, link->key.domain, task->arena);
        if (needs_holders(task, drafts[i]) || checks_random_codes)
            link_keys_add_new(&keys, NULL, link, task->arena);
    }
    TRY(holders_read(task, keys, &holders));
    TRY(settle_retries(task, drafts, count));

    for (size_t i = 0; i < count; i++) {
        struct draft *draft = drafts[i];
        struct link *link = &draft->result.link;
        size_t earlier = 0;

        if (draft->progress == PENDING && draft->result.reuse)
            TRY(settle_reuse(task, draft));
        while (earlier < stored_count && !depends_on(task, draft, stored[earlier]))
            earlier++;
        if (draft->progress != PENDING || earlier < stored_count)
            continue;
        TRY(admit(task, change, holders, draft));
        if (draft->progress != INSERTED)
            continue;

        const struct link *tombstone = holders_find(holders, link->key);
        if (tombstone)
            TRY(change_succeed(task, change, tombstone, link));
        else
            fresh[fresh_count++] = link;
        stored[stored_count++] = link;
        if (keys.count > 0)
            holders_add(task, &holders, link);
    }
    return change_insert(task, change, fresh, fresh_count);
}

static enum status store_batch(struct task *task, struct change *change, void *context)
{
    struct batch *batch = context;
    struct gather *creations = batch->creations;

    if (creations->take_latecomers)
        creations->take_latecomers(creations);

    size_t count = creations->count;
    struct draft **pending = arena_new(task->arena, struct draft *, count);
    batch->drafts = arena_take(task->arena, count * sizeof *batch->drafts);
    for (size_t i = 0; i < count; i++) {
        struct creation *asked = creations->items[i];

        pending[i] = &batch->drafts[i];
        *pending[i] = (struct draft){ .result = *asked, .asked = asked };
    }
    change_warm_cache(change);
    for (int fruitless = 0; count > 0 && fruitless < CODE_ATTEMPTS;) {
        size_t left = 0;
        TRY(run_pass(task, change, pending, count, batch->checks_random_codes));
        for (size_t i = 0; i < count; i++)
            if (pending[i]->progress == PENDING)
                pending[left++] = pending[i];
        fruitless += left == count;
        count = left;
    }
    for (size_t i = 0; i < count; i++)
        refuse(pending[i], "id",
               pending[i]->result.caller->role == ROLE_ANONYMOUS
                   ? "nearly all ids are taken"
                   : "nearly all ids of this length are taken: raise id_length");
    return ST_OK;
}

static void fail(const struct task *task, struct creation *creation)
{
    creation->status = ST_UNAVAILABLE;
    creation->error = *task->error;
}

/* Gives each its outcome. False if the change failed. */
static bool commit_in_one_change(struct task *task, struct gather *creations)
{
    struct batch batch = { .creations = creations };
    enum status status = change_run(task, store_batch, &batch);

    if (status == ST_CONFLICT) {
        batch.checks_random_codes = true;
        status = change_run(task, store_batch, &batch);
    }
    for (size_t i = 0; i < creations->count; i++) {
        struct creation *creation = creations->items[i];

        if (status != ST_OK) {
            fail(task, creation);
            continue;
        }
        *creation = batch.drafts[i].result;
        link_move_to(creation->arena, &creation->link);
        metrics_add(task, METRIC_CREATED, batch.drafts[i].progress == INSERTED);
    }
    return status == ST_OK;
}

void create_commit_gathered(struct task *task, struct gather *creations)
{
    commit_in_one_change(task, creations);
}

void create_commit(struct task *task, struct creation *const *creations, size_t count)
{
    struct task step = task_with_scratch(task);
    struct gather some = { .items = arena_new(task->arena, void *, count) };
    size_t next = 0;

    for (bool is_sound = true; is_sound && next < count; arena_reset(step.arena)) {
        some.count = 0;
        for (size_t cost = 0; next < count; next++) {
            cost += creations[next]->cost;
            if (some.count > 0 && cost > CHANGE_COST_MAX)
                break;
            if (creations[next]->status == ST_OK)
                some.items[some.count++] = creations[next];
        }
        is_sound = some.count == 0 || commit_in_one_change(&step, &some);
    }
    for (; next < count; next++)
        if (creations[next]->status == ST_OK)
            fail(task, creations[next]);
}

enum status create_outcome(struct task *task, const struct creation *creation)
{
    if (creation->status != ST_OK)
        *task->error = creation->error;
    return creation->status;
}

enum status create_link(struct task *task, const struct caller *caller, json_object *members,
                        struct creation *out)
{
    TRY(create_prepare(task, caller, members, SLICE(""), 0, out));
    create_commit(task, &out, 1);
    return create_outcome(task, out);
}
