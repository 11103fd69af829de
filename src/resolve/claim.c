#include "resolve/claim.h"

#include <sodium.h>

#include "base/log.h"
#include "base/text.h"
#include "config/settings.h"
#include "store/claims.h"
#include "store/links.h"
#include "store/pending_events.h"

enum { SPEND_ATTEMPTS = 3, ANY_LINK = 0, SLOT_BEING_FILLED = -1 };

#define REPEAT_MS (30 * MS_PER_S)
#define CLAIMS_KEPT_MS (600 * MS_PER_S)

static int64_t positive(uint64_t bits)
{
    return (int64_t)(bits >> 1 | 1);
}

struct claim claim_new(const struct task *task, int64_t link_id, struct slice form_token)
{
    struct text name = text_in(task->arena);
    uint64_t random;

    randombytes_buf(&random, sizeof random);
    text_int(&name, link_id);
    text_char(&name, ' ');
    text_add(&name, form_token.len > 0 ? slice_head(form_token, 64) : BYTES_OF(random));
    return (struct claim){ .link_id = link_id,
                           .id = positive(hash_digest(text_slice(&name)).low),
                           .ticket = positive(random) };
}

static enum status spend_once(struct task *task, void *context)
{
    struct claim *claim = context;
    struct claim_row row = { claim->id, claim->ticket, task->now.unix_ms }, holder;
    const enum status status = store_claim_insert(task, row, &holder);

    claim->is_repeat = false;
    if (status == ST_CONFLICT) {
        if (holder.ticket == claim->ticket)
            return ST_OK;

        /* Either submission may be the one that the visitor sees, so neither is given back. */
        claim->is_repeat = row.claimed_ms - holder.claimed_ms < REPEAT_MS;
        if (claim->is_repeat)
            return store_claim_replace(task, (struct claim_row){ row.id, 0, holder.claimed_ms });
        TRY(store_claim_replace(task, row));
    } else {
        TRY(status);
    }
    TRY(store_link_use_visit(task, claim->link_id));
    store_pending_add_if_exhausted(task, claim->link_id, 1);
    claim->is_stored = true;
    return ST_OK;
}

/* A failure that came quickly was a lost connection, and a new one may tell how the COMMIT went. */
enum status claim_spend(struct task *task, struct claim *claim)
{
    const int64_t retry_until_ns = task->now.ns + task->settings->database_timeout * NS_PER_MS / 2;
    enum status status;
    int attempts = 0;

    do {
        status = claims_settle(task, claim->link_id);
        if (status == ST_OK)
            status = db_transact(task, spend_once, claim);
    } while (status == ST_UNAVAILABLE && ++attempts < SPEND_ATTEMPTS &&
             clock_ns() < retry_until_ns);
    if (status != ST_OK)
        claim_refund(task, claim);
    return status;
}

void claim_refund(const struct task *task, struct claim *claim)
{
    struct refund *slots = task->shared->refunds->slots;

    for (struct refund *slot = slots; claim->is_stored && slot < slots + REFUNDS_MAX; slot++) {
        int64_t vacant = 0;

        if (slot->ticket == 0 &&
            atomic_compare_exchange_strong(&slot->ticket, &vacant, SLOT_BEING_FILLED)) {
            slot->link_id = claim->link_id;
            slot->id = claim->id;
            slot->ticket = claim->ticket;
            claim->is_stored = false;
        }
    }
    if (claim->is_stored)
        log_warning("visit_not_refunded", log_int("link", claim->link_id));
}

static enum status refund_once(struct task *task, void *context)
{
    const struct claim *claim = context;

    TRY(store_claim_delete(task, claim->id, claim->ticket));
    store_pending_cancel(task, claim->link_id, EVENT_LINK_EXHAUSTED);
    return store_link_add_used(task, claim->link_id, -1);
}

/* Goes on past a link whose row is locked, but does not wait for it twice in a row. */
enum status claims_settle(struct task *task, int64_t link_id)
{
    struct refund *slots = task->shared->refunds->slots;
    int64_t failed_link_id = 0;

    for (struct refund *slot = slots; slot < slots + REFUNDS_MAX; slot++) {
        int64_t ticket = slot->ticket;
        if (ticket <= 0)
            continue;

        /* The slot may be settled and filled again while it is being read. */
        struct claim claim = { .link_id = slot->link_id, .id = slot->id, .ticket = ticket };
        if (slot->ticket != ticket || claim.link_id == failed_link_id ||
            (link_id != ANY_LINK && claim.link_id != link_id))
            continue;

        if (db_transact(task, refund_once, &claim) == ST_UNAVAILABLE)
            failed_link_id = claim.link_id;
        else
            atomic_compare_exchange_strong(&slot->ticket, &ticket, 0);
    }
    return failed_link_id == 0 ? ST_OK : ST_UNAVAILABLE;
}

/* What fails here is left for the next round. */
void claims_tidy(struct task *task)
{
    if (claims_settle(task, ANY_LINK) == ST_OK)
        (void)!store_claims_forget(task, task->now.unix_ms - CLAIMS_KEPT_MS);
}
