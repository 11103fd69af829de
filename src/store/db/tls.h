/* tls.h: whether a connection to MariaDB uses TLS, and which server it then accepts. */
#pragma once

#include <mysql.h>

#include "base/endpoint.h"

/* Call it before connecting. With a CA file, which ends in a NUL, the connection fails before the
 * user's name and password are sent, unless the server shows a certificate from that authority for
 * the endpoint's name. The name of a socket is localhost. With an empty one, TLS is not used. */
void tls_set_options(MYSQL *mysql, struct slice ca_file, const struct endpoint *at);
