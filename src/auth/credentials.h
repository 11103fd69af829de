/* credentials.h: what a caller shows to prove who it is, in whatever protocol. */
#pragma once

#include "auth/timed_signature.h"

/* At most one is set. */
struct credentials {
    struct slice secret; /* A key. */
    struct timed_signature timed;
};

static inline bool credentials_are_given(struct credentials credentials)
{
    return credentials.secret.len > 0 || credentials.timed.signature.len > 0;
}

/* Has the outcomes of keys_identify. */
static inline enum status credentials_identify(struct task *task, struct credentials credentials,
                                               struct caller *out)
{
    return credentials.secret.len > 0 ? keys_identify(task, credentials.secret, out)
                                      : timed_signature_identify(task, credentials.timed, out);
}
