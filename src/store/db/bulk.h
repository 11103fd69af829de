/* bulk.h: sends rows as arrays of parameters, which spares the server a third of its work on a
 * large INSERT: that of parsing it. For db.c alone. */
#pragma once

#include "store/db/connect.h"
#include "store/db/sql.h"

/* As connect_send, except that it waits for as long as the library does: CONNECT_STALL_S. */
unsigned bulk_send(MYSQL *mysql, const struct sql_rows *rows, struct error *error);
