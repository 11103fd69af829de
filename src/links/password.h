/* password.h: links' passwords, as Argon2id hashes. Either call takes tens of milliseconds. */
#pragma once

#include "base/arena.h"

struct slice password_hash(struct slice password, struct arena *arena);

/* A NUL must follow hash. */
bool password_matches(struct slice hash, struct slice password);
