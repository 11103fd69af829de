#include "store/connect.h"

#include <errmsg.h>
#include <errno.h>
#include <poll.h>
#include <sys/socket.h>

#include "base/clock.h"
#include "base/endpoint.h"

enum { DEFAULT_PORT = 3306 };

/* The marked comments are run by MariaDB alone: a database that is imported from may be MySQL. */
static const char *const session[] = {
    "SET SESSION sql_mode = 'STRICT_ALL_TABLES', autocommit = 1"
    " /*M!, wsrep_sync_wait = 1, idle_transaction_timeout = " IDLE_TRANSACTION_S " */",
    "SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED",
    "DO 1", /* A Galera node without a quorum allows all before this, and must be passed over. */
};

static bool becomes_readable(MYSQL *mysql, int patience_ms)
{
    struct pollfd socket = { .fd = mysql_get_socket(mysql), .events = POLLIN };
    int ready;

    do
        ready = poll(&socket, 1, patience_ms);
    while (ready < 0 && errno == EINTR);
    return ready != 0;
}

bool connect_is_dead(MYSQL *mysql)
{
    return becomes_readable(mysql, 0);
}

/* The library's own timeouts are whole seconds, and fixed for the life of a connection. */
unsigned connect_send(MYSQL *mysql, struct slice statement, int patience_ms, struct error *error)
{
    bool sent = mysql_send_query(mysql, statement.ptr, statement.len) == 0;

    if (sent && !becomes_readable(mysql, patience_ms)) {
        error_set(error, ST_UNAVAILABLE, "no answer within %d ms", patience_ms);
        return CR_SERVER_LOST;
    }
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
    const my_bool on = 1;

    mysql_options(mysql, MYSQL_OPT_PROTOCOL, &protocol);
    mysql_options(mysql, MYSQL_OPT_CONNECT_TIMEOUT, &connect_s);
    mysql_options(mysql, MYSQL_OPT_READ_TIMEOUT, &stall_s);
    mysql_options(mysql, MYSQL_OPT_WRITE_TIMEOUT, &stall_s);
    mysql_options(mysql, MYSQL_OPT_LOCAL_INFILE, &off);
    mysql_options(mysql, MYSQL_SET_CHARSET_NAME, "utf8mb4");
    if (settings->database_ca.len > 0) {
        /* Only verification stops the library from falling back on plain text. */
        mysql_options(mysql, MYSQL_OPT_SSL_CA, settings->database_ca.ptr);
        mysql_options(mysql, MYSQL_OPT_SSL_VERIFY_SERVER_CERT, &on);
        mysql_options(mysql, MYSQL_OPT_SSL_ENFORCE, &on);
    }
}

enum status connect_to(const struct settings *settings, struct slice host, const char *database,
                       struct error *error, MYSQL **out)
{
    struct endpoint at;
    MYSQL *mysql = mysql_init(NULL);
    unsigned failure = 0;

    INSIST(mysql != NULL && endpoint_parse(host, DEFAULT_PORT, &at));
    set_options(mysql, settings, at.port != 0);
    if (!mysql_real_connect(mysql, at.port != 0 ? at.name : NULL, settings->database_user.ptr,
                            settings->database_password.ptr, database, at.port,
                            at.port != 0 ? NULL : at.name, CLIENT_FOUND_ROWS)) {
        failure = mysql_errno(mysql);
        error_set(error, ST_UNAVAILABLE, "%s", mysql_error(mysql));
    }
    for (size_t i = 0; failure == 0 && i < COUNT_OF(session); i++)
        failure = connect_send(mysql, slice_of(session[i]), (int)settings->database_timeout, error);

    if (failure != 0) {
        connect_close(mysql, false);
        return ST_UNAVAILABLE;
    }
    *out = mysql;
    return ST_OK;
}

void connect_close(MYSQL *mysql, bool politely)
{
    if (mysql && !politely && mysql_get_socket(mysql) >= 0)
        shutdown(mysql_get_socket(mysql), SHUT_RDWR);
    mysql_close(mysql);
}
