/* settings_table.h: every setting. One row gives the field of struct settings, its reader
 * (option.h), its default, its bounds, and its entry in conf/runnel.conf and the manual.
 *
 * A FIXED row, which is a text, a number or a size, needs a restart: a reload keeps its value. */
#pragma once

#include "base/clock.h"
#include "config/blocklist.h"
#include "config/countries.h"

#define MIB (INT64_C(1) << 20)

/* clang-format off */
#define SETTINGS(X, FIXED, HEADING)                                                                \
    HEADING("Links")                                                                               \
    X(url, base_url, "http://localhost", 1, 0,                                                     \
      "What short links start with. It may have a path, such as https://example.com/go.")          \
    X(hosts, domains, "", 0, 1000,                                                                 \
      "Further host names that serve links, with the scheme, port and path of base_url.")          \
    X(flag, anonymous_create, "false", 0, 0,                                                       \
      "Whether links may be created without a key.")                                               \
    X(number, id_length, "11", 3, 64,                                                              \
      "Characters in a generated id.")                                                             \
    X(text, id_alphabet, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 2, 64,  \
      "The characters of generated ids: letters, digits, - and _, each once.")                     \
    X(list, allowed_schemes, "http, https", 1, 64,                                                 \
      "Schemes that a target may have. javascript, data and the like are never accepted.")         \
    X(blocklist, blocked_hosts, "", 0, 100000,                                                     \
      "Hosts, with their subdomains, that no link may lead to. Existing links answer 404.")        \
    X(blocklist_file, blocked_hosts_file, "", 0, 500000,                                           \
      "A file of up to 500,000 more, one on each line. A reload reads it again.")                  \
    X(flag, ignore_case, "false", 0, 0,                                                            \
      "Whether a code that differs from one link's only in letter case leads to that link.")       \
    X(text, forwarded_query, "append", 1, 16,                                                      \
      "append or replace: what a forwarded parameter does if the target has one of its name.")     \
    X(number, redirect_status, "302", 301, 308,                                                    \
      "301, 302, 307 or 308, for links without a status of their own.")                            \
    X(duration, permanent_max_age, "90s", 0, 365 * DAY_MS,                                         \
      "How long a browser may remember a 301 or 308; never past the link's expiry.")               \
    X(url, root_url, "", 0, 0,                                                                     \
      "Where base_url itself leads.")                                                              \
    X(url, not_found_url, "", 0, 0,                                                                \
      "Where unknown, deleted and disabled links lead, instead of a 404.")                         \
    X(url, expired_url, "", 0, 0,                                                                  \
      "Where expired and used-up links lead. Empty: the same as unknown ones.")                    \
    X(flag, explain_inactive_links, "false", 0, 0,                                                 \
      "Whether expired, used-up and not yet started links say so, instead of seeming unknown.")    \
                                                                                                   \
    HEADING("Pages")                                                                               \
    X(text, site_name, "", 0, 200,                                                                 \
      "The name on the pages that visitors see.")                                                  \
    X(resource, site_logo, "", 0, 0,                                                               \
      "The URL of an image for them, or a path such as /brand/logo.svg that the web server answers.")\
    X(resource, site_stylesheet, "", 0, 0,                                                         \
      "Likewise a style sheet, which applies after Runnel's own.")                                 \
                                                                                                   \
    HEADING("Access")                                                                              \
    X(networks, trusted_proxies, "", 0, 0,                                                         \
      "Peers that are believed about their clients, such as 10.0.0.0/8, 127.0.0.1.")               \
    X(header, client_address_header, "X-Forwarded-For", 0, 0,                                      \
      "The header in which they name the client. X-Real-IP and Forwarded are other usual ones.")   \
    X(secret, gate_secret, "", 0, 0,                                                               \
      "What a proxy sends to ask the gate over HTTP: 16 bytes or more. Empty: none may.")          \
    X(networks, management_networks, "", 0, 0,                                                     \
      "The only clients that may use a key or the console. Empty: anyone.")                        \
    X(list, cors_origins, "", 0, 1000,                                                             \
      "Origins whose pages may call the API, such as https://app.example.com, or *.")              \
                                                                                                   \
    HEADING("People")                                                                              \
    X(duration, session_lifetime, "14d", 1000, 365 * DAY_MS,                                       \
      "How long someone stays signed in.")                                                         \
    X(duration, invitation_lifetime, "7d", 1000, 365 * DAY_MS,                                     \
      "How long an invitation, which also resets a password, can be used.")                        \
    X(number, audit_retention_days, "400", 1, 36500,                                               \
      "For how long the audit log keeps sign-ins, and changes to people and keys.")                \
    X(variable, user_header, "", 0, 0,                                                             \
      "The header in which a sign-on proxy names the user, or the web server's REMOTE_USER.")      \
    X(networks, user_header_proxies, "", 0, 0,                                                     \
      "The only peers whose user_header is believed, such as 127.0.0.1.")                          \
    X(text, oidc_issuer, "", 0, 500,                                                               \
      "The OpenID Connect provider, just as it names itself. It needs HTTPS, except on loopback.") \
    X(text, oidc_client_id, "", 0, 500,                                                            \
      "The id under which Runnel is registered with the provider.")                                \
    X(secret, oidc_client_secret, "", 0, 0,                                                        \
      "The secret of that client. oidc_client_secret_file reads it from a file.")                  \
    X(text, oidc_scopes, "openid email profile", 1, 1000,                                          \
      "The scopes to ask for, separated by spaces. Some providers need groups too.")               \
    X(text, oidc_ca, "", 0, 4000,                                                                  \
      "A PEM file of the authorities to trust for the provider. Empty: the system's.")             \
    X(duration, oidc_timeout, "10s", 100, MINUTE_MS,                                               \
      "How long one request may wait for the provider, in all.")                                   \
    X(text, oidc_groups_claim, "groups", 1, 200,                                                   \
      "The claim that lists a person's groups. Dots lead into objects: realm_access.roles.")       \
    X(list, oidc_admin_groups, "", 0, 1000,                                                        \
      "The provider's groups whose members are admins.")                                           \
    X(list, oidc_author_groups, "", 0, 1000,                                                       \
      "The groups whose members are authors, unless they are admins.")                             \
    X(list, oidc_reader_groups, "", 0, 1000,                                                       \
      "The groups whose members are readers, unless they are admins or authors.")                  \
    X(list, oidc_teams, "", 0, 1000,                                                               \
      "The groups that are teams: GROUP=TEAM, or GROUP for a team of the same name.")              \
    X(text, oidc_default_role, "none", 0, 16,                                                      \
      "The role of a newcomer from single sign-on or a proxy: none, reader, author or admin.")     \
                                                                                                   \
    HEADING("Processes")                                                                           \
    FIXED(text, listen, "/run/runnel/runnel.sock", 1, 100,                                         \
      "The FastCGI socket: a path, or HOST:PORT. Keep it private.")                                \
    FIXED(text, listen_group, "", 0, 64,                                                           \
      "The group that may connect to a unix socket: the web server's.")                            \
    FIXED(text, listen_mode, "0660", 3, 4,                                                         \
      "The permissions of a unix socket, in octal.")                                               \
    FIXED(text, user, "nobody", 1, 64,                                                             \
      "Whom to run as when started by root; a reload reads this file as them.")                    \
    FIXED(text, pid_file, "", 0, 4000,                                                             \
      "Where to write the master's process id.")                                                   \
    X(number, workers, "0", 0, 256,                                                                \
      "Worker processes. 0: one per core.")                                                        \
    X(number, handler_threads, "5", 4, 64,                                                         \
      "The most threads per worker that use MariaDB. Each has its own connection.")                \
    X(number, max_parked, "10000", 1, 1000000,                                                     \
      "The most requests that may wait in one worker. Further ones are refused.")                  \
    FIXED(text, instance, "", 0, 64,                                                               \
      "Names the shared memory. Empty: by this file's path, listen and database.")                 \
    X(text, log, "stderr", 1, 16,                                                                  \
      "stderr or syslog.")                                                                         \
    X(flag, log_requests, "false", 0, 0,                                                           \
      "Whether to log a line for every request.")                                                  \
                                                                                                   \
    HEADING("MariaDB")                                                                             \
    X(list, database_host, "/run/mysqld/mysqld.sock", 1, 32,                                       \
      "A socket's path or HOST[:PORT]. Of several, the first that takes writes is used.")          \
    FIXED(text, database_name, "runnel", 1, 64,                                                    \
      "The database.")                                                                             \
    X(text, database_user, "runnel", 1, 128,                                                       \
      "The account.")                                                                              \
    X(secret, database_password, "", 0, 0,                                                         \
      "Its password. database_password_file names a file that holds it.")                          \
    X(text, database_ca, "", 0, 4000,                                                              \
      "A CA certificate file. If set, TLS is required and the server's name is verified.")         \
    X(text, database_fingerprint, "", 0, 59,                                                       \
      "The SHA-1 of the server's certificate. If set, TLS is required, with that certificate.")    \
    X(duration, database_timeout, "2s", 100, 600000,                                               \
      "How long a request waits for a statement before it is answered with 503.")                  \
    X(flag, cluster, "false", 0, 0,                                                                \
      "Set on every host when several share the database.")                                        \
                                                                                                   \
    HEADING("Caches")                                                                              \
    X(list, memcached, "127.0.0.1:11211", 0, 32,                                                   \
      "Servers, each a socket's path or HOST[:PORT], spelled alike on every host. Empty: none.")   \
    X(duration, memcached_timeout, "100ms", 1, 10000,                                              \
      "How long to wait for memcached before going on without it.")                                \
    X(duration, cache_ttl, "24h", 5000, 25 * DAY_MS,                                               \
      "How long memcached keeps a link, give or take a tenth.")                                    \
    X(duration, absence_ttl, "10s", 2000, DAY_MS,                                                  \
      "How long \"no such link\" is cached, unless that link is created.")                         \
    FIXED(size, hot_cache_size, "20M", MIB / 16, 65536 * MIB,                                      \
      "Shared memory for recently followed links, about 110 bytes each.")                          \
    FIXED(number, expected_links, "10000000", 1000, INT64_C(20000000000),                          \
      "Sizes the Bloom filter, at 1.5 bytes a link. More links only slow misses.")                 \
                                                                                                   \
    HEADING("Rate limits")                                                                         \
    FIXED(size, bucket_table_size, "6M", MIB / 8, 16384 * MIB,                                     \
      "Shared memory for the limiter's buckets, 64 bytes each.")                                   \
    X(number, password_attempts, "5", 1, 100000,                                                   \
      "Wrong passwords a minute that one client may try on a link or a name. All together: ten times as many.") \
                                                                                                   \
    HEADING("Visits")                                                                              \
    X(flag, count_visits, "true", 0, 0,                                                            \
      "Whether to count visits. maxVisits is enforced either way.")                                \
    X(number, visit_hourly_days, "400", 0, 36500,                                                  \
      "For how many days before today visits keep their time of day.")                             \
    X(number, usage_retention_days, "0", 0, 36500,                                                 \
      "For how many days before today the usage of clients on plans is kept. 0: for ever.")        \
    X(number, visit_retention_days, "0", 0, 36500,                                                 \
      "For how many days before today visits are kept by the day. 0: for ever. Totals always stay.") \
    X(countries, country_database, "", 0, 0,                                                       \
      "A MaxMind DB file that gives visitors' countries. A reload reads it again.")                \
    X(header, country_header, "", 0, 0,                                                            \
      "A header in which trusted_proxies give the country, such as CF-IPCountry.")                 \
    FIXED(size, visit_buffer_size, "14M", MIB, 16384 * MIB,                                        \
      "Shared memory for unwritten visits, about 34 bytes a link.")                                \
                                                                                                   \
    HEADING("Events and webhooks")                                                                 \
    X(number, event_retention_days, "7", 3, 365,                                                   \
      "For how many days the feed keeps an event.")                                                \
    X(networks, webhook_networks, "", 0, 0,                                                        \
      "Private or otherwise special networks in which a webhook's receiver may be, such as 10.1.2.3.") \
    X(number, webhook_rate, "25", 1, 1000,                                                         \
      "The most requests a second that one webhook's receiver is sent.")                           \
    X(duration, webhook_timeout, "15s", 100, MINUTE_MS,                                            \
      "How long a receiver has to answer.")                                                        \
                                                                                                   \
    HEADING("Link health and titles")                                                              \
    X(networks, outbound_networks, "", 0, 0,                                                       \
      "Private or otherwise special networks in which Runnel may visit a link's target.")          \
                                                                                                   \
    HEADING("YOURLS clients")                                                                      \
    X(flag, yourls_api, "false", 0, 0,                                                             \
      "Whether to serve /yourls-api.php.")                                                         \
    X(flag, yourls_unique_urls, "true", 0, 0,                                                      \
      "Whether a target that its owner has shortened before gets the same link again.")            \
                                                                                                   \
    HEADING("Shlink clients")                                                                      \
    X(flag, shlink_api, "false", 0, 0,                                                             \
      "Whether to serve Shlink's REST API under /rest, which no code may then start with.")        \
                                                                                                   \
    HEADING("Monitoring")                                                                          \
    X(networks, metrics_networks, "", 0, 0,                                                        \
      "Clients that may read /metrics without a key, such as 10.1.2.3. Others need an admin's.")
/* clang-format on */
