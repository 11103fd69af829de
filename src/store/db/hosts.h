/* hosts.h: which server of database_host to use.
 *
 * It is the first that answers and takes writes, so on Galera all instances write to one node. If
 * none takes writes, it is the first that answers, so links go on redirecting. */
#pragma once

#include "base/task.h"
#include "store/db/connect.h"

/* Opens *session, which is closed. is_fit may use it to turn a host down, with the reason as the
 * task's error. database may be NULL. */
MUST_CHECK enum status hosts_connect(struct task *task, const char *database,
                                     bool (*is_fit)(struct task *), struct session *session);

/* Whether every host that answers is read-only. It asks shared memory alone. */
bool hosts_are_read_only(const struct task *task);

/* Whether the session is open, and its host still the one to use. */
bool hosts_session_is_current(const struct task *task, const struct session *session);

/* How a call went. A failure, with MariaDB's error number if there is one, is ST_UNAVAILABLE, and
 * puts the host's name before the task's error. */
void hosts_succeeded(const struct task *task, size_t host);
enum status hosts_failed(struct task *task, size_t host, unsigned code);
void hosts_note_read_only(const struct task *task, size_t host, bool is_read_only);

/* Closes a session that is in the middle of a statement, and has the server stop that. */
void hosts_kill(const struct task *task, struct session *session);
