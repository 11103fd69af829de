/* connect.h: opens and prepares a session with one MariaDB host. For db.c and hosts.c alone. */
#pragma once

#include <mysql.h>

#include "config/settings.h"

/* How long a transaction may sit idle, so that a frozen writer cannot keep the counter. */
#define IDLE_TRANSACTION_S "3"

/* How long the library waits in one read or write. */
enum { CONNECT_STALL_S = 30 };

/* All zeros is a closed one. */
struct session {
    MYSQL *mysql;
    bool is_mariadb, is_read_only; /* As the server said when it was opened. */
    int64_t server;                /* Tells apart the servers that one name may lead to. */
    size_t host;                   /* The rest is for hosts.c to set. */
    int64_t opened_ns, settings_ns;
};

/* These two return 0 or MariaDB's error number, and then have described the error. */

/* database may be NULL. */
MUST_CHECK unsigned connect_to(const struct settings *settings, struct slice host,
                               const char *database, struct error *error, struct session *out);

/* Sends a statement and waits up to timeout_ms for its result. If is_unwanted is not NULL and
 * comes true meanwhile, the statement is left running, and the number is CONNECT_UNWANTED. */
enum { CONNECT_UNWANTED = 1 };
unsigned connect_send(MYSQL *mysql, struct slice statement, int timeout_ms,
                      const atomic_bool *is_unwanted, struct error *error);

/* Whether the server has closed an idle connection. */
bool connect_is_dead(MYSQL *mysql);

/* Waits for nothing. Accepts a closed one. */
void connect_close(struct session *session, bool politely);
