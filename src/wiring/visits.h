#pragma once

#include "config/countries.h"

/* clang-format off */
#define VISITS_SETTINGS(X, HEADING)                                                                \
    HEADING("Visits")                                                                              \
    X(flag, count_visits, "true", 0, 0,                                                            \
      "Whether to count visits. maxVisits is enforced either way.")                                \
    X(number, visit_hourly_days, "14", 0, 366,                                                     \
      "For how many days before today visits are kept by the hour.")                               \
    X(number, visit_retention_days, "0", 0, 36500,                                                 \
      "For how many days before today visits are kept by the day. 0: for ever. Totals always stay.") \
    X(countries, country_database, "", 0, 0,                                                       \
      "A MaxMind DB file that gives visitors' countries. A reload reads it again.")                \
    X(header, country_header, "", 0, 0,                                                            \
      "A header in which trusted_proxies give the country, such as CF-IPCountry.")                 \
    X(size, visit_buffer_size, "12M", MIB, 16384 * MIB,                                            \
      "Shared memory for unwritten visits, about 28 bytes a link. Needs a restart.")
#define VISITS_METRICS(X)                                                                          \
    X(VISIT_BATCHES,   "visit_batches_total",   "Batches of visits written to MariaDB.")           \
    X(VISIT_DETAILS_LOST, "visit_details_lost_total", "Visits that a full buffer counted only in totals.") \
    X(VISITS_LOST,     "visits_lost_total",     "Visits that a full buffer could not count at all.")
#define VISITS_ROUTES(X)                                                \
    X(GET, "/api/v1/urls/{id}/stats", READ, API,  0, handle_link_stats) \
    X(GET, "/api/v1/urls/{id}/qr",    READ, API,  0, handle_link_qr)    \
    X(GET, "/api/v1/stats",           READ, SLOW, 0, handle_stats)
#define VISITS_COMMANDS(X) X(link_stats_command)
/* clang-format on */
