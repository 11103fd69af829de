/* signature.h: secrets and signatures, as Standard Webhooks (standardwebhooks.com) has them. */
#pragma once

#include "base/arena.h"

/* whsec_, and 32 random bytes in Base64. */
struct slice signature_new_secret(struct arena *arena);

/* Whether it is whsec_, and from 24 to 64 bytes in Base64. */
bool signature_is_secret(struct slice secret);

/* The value of the header webhook-signature. It is empty if secret is none. */
struct slice signature_of(struct slice secret, struct slice id, int64_t unix_s, struct slice body,
                          struct arena *arena);
