/* caller.h: who is asking, and what each role may do with a link. */
#pragma once

#include "store/links.h"

enum role {
    ROLE_ANONYMOUS,
    ROLE_READER, /* Sees every link and changes none. */
    ROLE_AUTHOR, /* Sees and changes the links of its owner and its teams. */
    ROLE_ADMIN,
};

struct caller {
    enum role role;
    struct slice owner;
    struct slice name;       /* For the history: "alice", or "alice (key Ab3dE9fG)". */
    struct slice teams;      /* One per line. */
    struct slice domains;    /* Unless it is empty, the only ones that it may use, one per line. */
    struct slice buckets;    /* Unless it is empty, it may use nothing but these, one per line. */
    bool is_person;          /* And not a key. */
    bool is_expiring;        /* A key that is. */
    struct slice session_id; /* Empty unless it came with a session. */
    struct slice key_id;     /* Empty for a person, and for the command line. */
};

/* In those lines, the default domain, whose stored name is empty. */
#define CALLER_DEFAULT_DOMAIN "."

const char *role_name(enum role role);
MUST_CHECK enum status role_parse(struct slice name, struct error *error, enum role *out);

/* Whether it allows all that other does. An author does not cover a reader, who sees every link. */
static inline bool role_covers(enum role role, enum role other)
{
    return role == other || role == ROLE_ADMIN;
}

/* ST_INVALID unless name can be an owner's: printable text of up to 64 bytes. */
MUST_CHECK enum status owner_check(struct slice name, struct error *error);

/* For work that outlasts its request, and its session. What is read borrows from object. */
void caller_to_json(const struct caller *caller, json_object *object);
MUST_CHECK enum status caller_from_json(json_object *object, struct error *error,
                                        struct caller *out);

bool caller_may_use_domain(const struct caller *caller, struct slice domain);

/* Whether it is an admin: a person, or a key without an expiry or domains. A key with such limits
 * could escape them by making another key, or by setting a password. */
bool caller_manages_accounts(const struct caller *caller);

/* ST_FORBIDDEN unless it is. */
MUST_CHECK enum status caller_expect_manager(const struct caller *caller, struct error *error);

bool caller_sees(const struct caller *caller, const struct link *link);

/* Readers are not shown where a link with a password leads. */
bool caller_sees_protected(const struct caller *caller);
bool caller_sees_target(const struct caller *caller, const struct link *link);
