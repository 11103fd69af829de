/* sessions.h: beginning, listing and ending sessions. None of that takes a change number. */
#pragma once

#include "base/json.h"
#include "links/caller.h"
#include "store/sessions.h"
#include "store/users.h"

struct new_session {
    const char *method; /* How they proved who they are. */
    struct slice user_agent;
    struct slice better_hash; /* Unless it is empty, replaces the hash of their password. */

    /* The results. */
    struct session session;
    struct slice token; /* For the cookie. */
};

/* For someone who has proved to be that user. ST_UNAUTHORIZED if the account has changed since. */
MUST_CHECK enum status session_begin(struct task *task, const struct user *user,
                                     struct new_session *asked);

/* One that has the rights of that key, and ends with it. */
MUST_CHECK enum status session_begin_with_key(struct task *task, struct slice secret,
                                              struct new_session *asked);

/* Uses up the invitation. members may have a new "password", which takes a while to hash. */
MUST_CHECK enum status session_begin_by_invitation(struct task *task, struct slice token,
                                                   json_object *members, struct new_session *asked);

/* Whom the invitation is for. It stays usable. ST_UNAUTHORIZED if it would not sign anyone in. */
MUST_CHECK enum status session_check_invitation(struct task *task, struct slice token,
                                                struct user *out);

/* Enters a wrong password in the audit log, and is ST_UNAUTHORIZED. user may be nobody. */
MUST_CHECK enum status session_refuse(struct task *task, const struct user *user);

void session_write(const struct session *session, const struct caller *caller, json_object *object);

/* Adds {"items"} to result: the sessions of owner. Those of another need caller_manages_accounts.
 */
MUST_CHECK enum status sessions_list(struct task *task, const struct caller *caller,
                                     struct slice owner, json_object *result);

MUST_CHECK enum status sessions_end(struct task *task, const struct caller *caller,
                                    struct slice id);
