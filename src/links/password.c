#include "links/password.h"

#include <sodium.h>

/* Each hash states its own cost, so these can rise without a migration. */
enum { PASSES = 2, MEMORY_BYTES = 19 << 20 };

struct slice password_hash(struct slice password, struct arena *arena)
{
    char *hash = arena_take(arena, crypto_pwhash_argon2id_STRBYTES);

    INSIST(crypto_pwhash_argon2id_str(hash, password.ptr, password.len, PASSES, MEMORY_BYTES) == 0);
    return slice_of(hash);
}

bool password_matches(struct slice hash, struct slice password)
{
    return hash.len > 0 && password.len > 0 &&
           crypto_pwhash_argon2id_str_verify(hash.ptr, password.ptr, password.len) == 0;
}
