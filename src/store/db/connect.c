#include "store/db/connect.h"

#include <errmsg.h>
#include <errno.h>
#include <poll.h>
#include <sys/param.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/endpoint.h"
#include "store/db/tls.h"

enum { DEFAULT_PORT = 3306, UNWANTED_CHECK_MS = 50 };

/* What read_traits reads. */
#define TRAITS                                                                             \
    "SELECT 0 /*M! + 1 */, CONCAT(@@read_only) NOT IN ('0', 'OFF') OR @@innodb_read_only," \
    " CRC32(CONCAT_WS(' ', @@hostname, @@port, @@datadir))"

/* The marked comments are run by MariaDB alone: a database that is imported from may be MySQL. */
static const char *const preamble[] = {
    "SET SESSION sql_mode = 'STRICT_ALL_TABLES', autocommit = 1"
    " /*M!, wsrep_sync_wait = 1, idle_transaction_timeout = " IDLE_TRANSACTION_S " */",
    "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
    "DO 1", /* A Galera node without a quorum allows all before this, and must be passed over. */
    TRAITS,
};

static bool becomes_readable(MYSQL *mysql, int timeout_ms)
{
    struct pollfd socket = { .fd = mysql_get_socket(mysql), .events = POLLIN };
    int ready;

    do
        ready = poll(&socket, 1, timeout_ms);
    while (ready < 0 && errno == EINTR);
    return ready != 0;
}

bool connect_is_dead(MYSQL *mysql)
{
    return becomes_readable(mysql, 0);
}

/* The library's own timeouts are whole seconds, and fixed for the life of a connection. */
static unsigned await_result(MYSQL *mysql, int timeout_ms, const atomic_bool *is_unwanted,
                             struct error *error)
{
    const int step_ms = is_unwanted ? UNWANTED_CHECK_MS : timeout_ms;

    for (int left_ms = timeout_ms; left_ms > 0; left_ms -= step_ms) {
        if (becomes_readable(mysql, MIN(step_ms, left_ms)))
            return 0;
        if (is_unwanted && *is_unwanted)
            return CONNECT_UNWANTED;
    }
    error_set(error, ST_UNAVAILABLE, "no answer within %d ms", timeout_ms);
    return CR_SERVER_LOST;
}

unsigned connect_send(MYSQL *mysql, struct slice statement, int timeout_ms,
                      const atomic_bool *is_unwanted, struct error *error)
{
    const bool sent = mysql_send_query(mysql, statement.ptr, statement.len) == 0;
    const unsigned code = sent ? await_result(mysql, timeout_ms, is_unwanted, error) : 0;

    if (code != 0)
        return code;
    if (sent && mysql_read_query_result(mysql) == 0)
        return 0;
    error_set(error, ST_UNAVAILABLE, "%s", mysql_error(mysql));
    return mysql_errno(mysql) != 0 ? mysql_errno(mysql) : CR_SERVER_LOST;
}

static void set_options(MYSQL *mysql, const struct settings *settings, bool is_tcp)
{
    const unsigned connect_s = (unsigned)((settings->database_timeout - 1) / (2 * MS_PER_S) + 1);
    const unsigned stall_s = CONNECT_STALL_S, off = 0;
    const unsigned protocol = is_tcp ? MYSQL_PROTOCOL_TCP : MYSQL_PROTOCOL_SOCKET;

    mysql_options(mysql, MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &connect_s);
    mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &stall_s);
    mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &stall_s);
    mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &off);
    mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
}

static unsigned read_traits(struct session *session, struct error *error)
{
    MYSQL_RES *result = mysql_store_result(session->mysql);
    MYSQL_ROW row = result ? mysql_fetch_row(result) : NULL;

    if (row) {
        session->is_mariadb = slice_is(slice_of(row[0]), "1");
        session->is_read_only = slice_is(slice_of(row[1]), "1");
        slice_to_int(slice_of(row[2]), &session->server);
    } else {
        error_set(error, ST_UNAVAILABLE, "%s", mysql_error(session->mysql));
    }
    mysql_free_result(result);
    return row ? 0 : CR_SERVER_LOST;
}

unsigned connect_to(const struct settings *settings, struct slice host, const char *database,
                    struct error *error, struct session *out)
{
    struct endpoint at;
    MYSQL *mysql = mysql_init(NULL);
    unsigned failure = 0;

    INSIST(mysql != NULL && endpoint_parse(host, DEFAULT_PORT, &at));
    set_options(mysql, settings, at.port != 0);
    tls_set_options(mysql, settings->database_ca, &at);
    if (!mysql_real_connect(mysql, at.port != 0 ? at.name : NULL, settings->database_user.ptr,
                            settings->database_password.ptr, database, at.port,
                            at.port != 0 ? NULL : at.name, CLIENT_FOUND_ROWS)) {
        failure = mysql_errno(mysql);
        error_set(error, ST_UNAVAILABLE, "%s", mysql_error(mysql));
    }
    for (size_t i = 0; failure == 0 && i < COUNT_OF(preamble); i++)
        failure = connect_send(mysql, slice_of(preamble[i]), (int)settings->database_timeout, NULL,
                               error);

    *out = (struct session){ .mysql = mysql };
    if (failure == 0)
        failure = read_traits(out, error);
    if (failure != 0)
        connect_close(out, false);
    return failure;
}

void connect_close(struct session *session, bool politely)
{
    if (session->mysql && !politely && mysql_get_socket(session->mysql) >= 0)
        shutdown(mysql_get_socket(session->mysql), SHUT_RDWR);
    mysql_close(session->mysql);
    session->mysql = NULL;
}
