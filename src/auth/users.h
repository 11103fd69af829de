/* users.h: managing people on a caller's behalf. Only a caller who passes
 * caller_manages_accounts may, but a person may read their own account, and set their own password.
 *
 * Each adds the user to result, and takes a while if it has a password to hash. */
#pragma once

#include "base/form.h"
#include "base/json.h"
#include "links/caller.h"

/* Without a password, result also has an "invitation": the address that lets them choose one. */
MUST_CHECK enum status users_create(struct task *task, const struct caller *caller,
                                    json_object *members, json_object *result);

MUST_CHECK enum status users_get(struct task *task, const struct caller *caller, struct slice name,
                                 json_object *result);

/* Adds {"items", "next"}, by name. form may have a limit and a cursor. */
MUST_CHECK enum status users_list(struct task *task, const struct caller *caller, struct form form,
                                  json_object *result);

struct user_request {
    const struct caller *caller;
    struct slice name;
    bool is_forced; /* Even if no admin is left. */
};

/* A person who has a password and sets their own must send it as "currentPassword". A wrong one is
 * ST_UNAUTHORIZED. */
MUST_CHECK enum status users_edit(struct task *task, struct user_request request,
                                  json_object *members, json_object *result);

/* Makes a new invitation, which voids any earlier one. */
MUST_CHECK enum status users_invite(struct task *task, struct user_request request,
                                    json_object *result);

/* Their links stay, under their name. */
MUST_CHECK enum status users_delete(struct task *task, struct user_request request);
