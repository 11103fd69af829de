/* sign_on.h: finds or makes the user for someone whom a proxy or a provider has signed in. */
#pragma once

#include "links/caller.h"
#include "store/users.h"

/* The user whom a proxy has named. A newcomer is made one if there is a default role; otherwise
 * out->name is empty. */
MUST_CHECK enum status sign_on_named(struct task *task, struct slice name, struct user *out);

/* What a provider says of a person, with its groups already mapped. */
struct identity {
    struct slice issuer, subject;
    struct slice name; /* Only a wish. */
    struct slice email;
    bool is_email_verified;

    bool decides_role, decides_teams; /* If not, they are left to the admins. */
    enum role role;                   /* ROLE_ANONYMOUS: their groups give none. */
    struct slices teams;
};

/* Finds them by issuer and subject, or once by a verified address that an admin has entered, and
 * brings their role and teams up to date. A newcomer gets a name that nothing has had.
 * ST_FORBIDDEN: they have no role, or are disabled, which the audit log is told. */
MUST_CHECK enum status sign_on_identity(struct task *task, const struct identity *identity,
                                        struct user *out);

/* Enters a refusal in the audit log, with the task's error as its cause. name may be empty, and
 * identity NULL. */
void sign_on_record_refusal(struct task *task, struct slice name, const struct identity *identity);
