/* claims.h: the table of recent visits to links with max_visits. To write it, go through
 * resolve/claim.h. */
#pragma once

#include "store/db/db.h"

struct claim_row {
    int64_t id, ticket; /* A ticket of 0 is nobody's. */
    int64_t claimed_ms;
};

/* ST_CONFLICT: the id is taken, and *holder is its row, which stays locked. */
MUST_CHECK enum status store_claim_insert(struct task *task, struct claim_row row,
                                          struct claim_row *holder);
MUST_CHECK enum status store_claim_replace(struct task *task, struct claim_row row);

/* ST_NOT_FOUND: no row has both. Waits for a COMMIT of that row which is still under way. */
MUST_CHECK enum status store_claim_delete(struct task *task, int64_t id, int64_t ticket);

/* Deletes some thousands at the most. */
MUST_CHECK enum status store_claims_forget(struct task *task, int64_t before_ms);
