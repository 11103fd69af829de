/* connect.h: opens and prepares a session with one MariaDB host. For db.c alone. */
#pragma once

#include <mysql.h>

#include "config/settings.h"

/* How long a transaction may sit idle, so that a frozen writer cannot keep the counter. */
#define IDLE_TRANSACTION_S "3"

/* How long the library waits in one read or write. */
enum { CONNECT_STALL_S = 30 };

/* database may be NULL. */
MUST_CHECK enum status connect_to(const struct settings *settings, struct slice host,
                                  const char *database, struct error *error, MYSQL **out);

/* Sends a statement and waits up to patience_ms for its result. Returns 0 or MariaDB's error
 * number, and then has described the error. */
unsigned connect_send(MYSQL *mysql, struct slice statement, int patience_ms, struct error *error);

/* Whether the server has closed an idle connection. */
bool connect_is_dead(MYSQL *mysql);

/* Waits for nothing. Accepts NULL. */
void connect_close(MYSQL *mysql, bool politely);
