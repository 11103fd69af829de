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
      "How many characters a random code has.")                                                    \
    X(text, id_alphabet, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz", 2, 64,  \
      "The characters that random codes are made of. Letters, digits, - and _ are allowed.")       \
    X(list, allowed_schemes, "http, https", 1, 64,                                                 \
      "Schemes that a target may have. javascript, data and the like are never accepted.")         \
    X(blocklist, blocked_hosts, "", 0, 100000,                                                     \
      "Hosts, with their subdomains, that no link may lead to. Existing links answer 404.")        \
    X(blocklist_file, blocked_hosts_file, "", 0, 500000,                                           \
      "A file with up to 500,000 blocked hosts, one on each line. A reload reads it again.")       \
    X(flag, ignore_case, "false", 0, 0,                                                            \
      "Whether letter case is ignored in codes, so that /MENU leads to the link menu.")            \
    X(text, forwarded_query, "append", 1, 16,                                                      \
      "Whether a visitor's parameter is added to the target's (append) or replaces it (replace).") \
    X(number, redirect_status, "302", 301, 308,                                                    \
      "301, 302, 307 or 308, for links without a status of their own.")                            \
    X(duration, permanent_max_age, "90s", 0, 365 * DAY_MS,                                         \
      "How long a browser may cache a 301 or 308. It is never longer than the link lasts.")        \
    X(url, root_url, "", 0, 0,                                                                     \
      "Where the front page redirects to.")                                                        \
    X(url, not_found_url, "", 0, 0,                                                                \
      "Where unknown, deleted and disabled links lead, instead of a 404.")                         \
    X(url, expired_url, "", 0, 0,                                                                  \
      "Where expired and used-up links lead. If empty, they are treated as unknown.")              \
    X(flag, explain_inactive_links, "false", 0, 0,                                                 \
      "Whether expired, used-up and not yet started links say so, instead of seeming unknown.")    \
                                                                                                   \
    HEADING("Pages")                                                                               \
    X(text, site_name, "", 0, 200,                                                                 \
      "The name on the pages that visitors see.")                                                  \
    X(resource, site_logo, "", 0, 0,                                                               \
      "The logo on those pages: a URL, or a path such as /logo.svg that the web server serves.")   \
    X(resource, site_stylesheet, "", 0, 0,                                                         \
      "The URL or path of a style sheet for those pages. It applies after Runnel's own.")          \
                                                                                                   \
    HEADING("Access")                                                                              \
    X(networks, trusted_proxies, "", 0, 0,                                                         \
      "The proxies that may say who their client is, such as 10.0.0.0/8, 127.0.0.1.")              \
    X(header, client_address_header, "X-Forwarded-For", 0, 0,                                      \
      "The header in which those proxies give the client's address, such as X-Real-IP.")           \
    X(secret, gate_secret, "", 0, 0,                                                               \
      "The secret, of 16 bytes or more, that lets a proxy ask the gate over HTTP.")                \
    X(networks, management_networks, "", 0, 0,                                                     \
      "The networks from which keys and the console may be used. If empty, all may.")              \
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
      "The proxies that may send user_header, such as 127.0.0.1.")                                 \
    X(text, oidc_issuer, "", 0, 500,                                                               \
      "The OpenID Connect provider's exact issuer URL. It must be HTTPS, except on loopback.")     \
    X(text, oidc_client_id, "", 0, 500,                                                            \
      "The id under which Runnel is registered with the provider.")                                \
    X(secret, oidc_client_secret, "", 0, 0,                                                        \
      "The secret of that client. oidc_client_secret_file reads it from a file.")                  \
    X(text, oidc_scopes, "openid email profile", 1, 1000,                                          \
      "The scopes to ask for, separated by spaces. Some providers need groups too.")               \
    X(text, oidc_ca, "", 0, 4000,                                                                  \
      "A PEM file of the CAs to trust for the provider, in place of the system's.")                \
    X(duration, oidc_timeout, "10s", 100, MINUTE_MS,                                               \
      "How long one request may wait for the provider, in all.")                                   \
    X(text, oidc_groups_claim, "groups", 1, 200,                                                   \
      "The claim that lists a person's groups. Name a nested one as in realm_access.roles.")       \
    X(list, oidc_admin_groups, "", 0, 1000,                                                        \
      "The provider's groups whose members are admins.")                                           \
    X(list, oidc_author_groups, "", 0, 1000,                                                       \
      "The groups whose members are authors, unless they are admins.")                             \
    X(list, oidc_reader_groups, "", 0, 1000,                                                       \
      "The groups whose members are readers, unless they are admins or authors.")                  \
    X(list, oidc_teams, "", 0, 1000,                                                               \
      "The groups that are teams: GROUP=TEAM, or GROUP for a team of the same name.")              \
    X(text, oidc_default_role, "none", 0, 16,                                                      \
      "The role of a new user from single sign-on or a proxy: none, reader, author or admin.")     \
                                                                                                   \
    HEADING("Processes")                                                                           \
    FIXED(text, listen, "/run/runnel/runnel.sock", 1, 100,                                         \
      "The FastCGI socket: a path, or HOST:PORT. Keep it private.")                                \
    FIXED(text, listen_group, "", 0, 64,                                                           \
      "The web server's group, which may connect to the unix socket.")                             \
    FIXED(text, listen_mode, "0660", 3, 4,                                                         \
      "The permissions of a unix socket, in octal.")                                               \
    FIXED(text, user, "nobody", 1, 64,                                                             \
      "The user to run as when started by root. To reload, it must be able to read this file.")    \
    FIXED(text, pid_file, "", 0, 4000,                                                             \
      "Where to write the master's process id.")                                                   \
    X(number, workers, "0", 0, 256,                                                                \
      "How many worker processes to run. 0 means one for each core.")                              \
    X(number, handler_threads, "5", 4, 64,                                                         \
      "The most threads per worker that use MariaDB. Each has its own connection.")                \
    X(number, max_parked, "10000", 1, 1000000,                                                     \
      "How many requests may wait in one worker, as for a rate limit. More are refused.")          \
    FIXED(text, instance, "", 0, 64,                                                               \
      "A name for the shared memory. By default, this file's path, listen and the database set it.") \
    X(text, log, "stderr", 1, 16,                                                                  \
      "Where to log: stderr or syslog.")                                                           \
    X(flag, log_requests, "false", 0, 0,                                                           \
      "Whether to log a line for every request.")                                                  \
                                                                                                   \
    HEADING("MariaDB")                                                                             \
    X(list, database_host, "/run/mysqld/mysqld.sock", 1, 32,                                       \
      "A socket's path or HOST[:PORT]. If you list several, the first writable one is used.")      \
    FIXED(text, database_name, "runnel", 1, 64,                                                    \
      "The name of the database.")                                                                 \
    X(text, database_user, "runnel", 1, 128,                                                       \
      "The MariaDB account to connect as.")                                                        \
    X(secret, database_password, "", 0, 0,                                                         \
      "That account's password. database_password_file reads it from a file instead.")             \
    X(text, database_ca, "", 0, 4000,                                                              \
      "A CA certificate file. If set, TLS is required and the server's name is verified.")         \
    X(text, database_fingerprint, "", 0, 59,                                                       \
      "The SHA-1 of the server's certificate. If set, TLS is required, with that certificate.")    \
    X(duration, database_timeout, "2s", 100, 600000,                                               \
      "How long a request waits for a statement before it is answered with 503.")                  \
    X(flag, cluster, "false", 0, 0,                                                                \
      "Whether several hosts share the database. If they do, set it on all of them.")              \
                                                                                                   \
    HEADING("Caches")                                                                              \
    X(list, memcached, "127.0.0.1:11211", 0, 32,                                                   \
      "The servers, if any: socket paths or HOST[:PORT]. Write them the same way on every host.")  \
    X(duration, memcached_timeout, "100ms", 1, 10000,                                              \
      "How long to wait for memcached before going on without it.")                                \
    X(duration, cache_ttl, "24h", 5000, 25 * DAY_MS,                                               \
      "How long memcached keeps a link, give or take a tenth.")                                    \
    X(duration, absence_ttl, "10s", 2000, DAY_MS,                                                  \
      "How long Runnel remembers that a code does not exist. A new link works at once anyway.")    \
    FIXED(size, hot_cache_size, "20M", MIB / 16, 65536 * MIB,                                      \
      "Shared memory for recently followed links, about 110 bytes each.")                          \
    FIXED(number, expected_links, "10000000", 1000, INT64_C(20000000000),                          \
      "How many links to reserve 1.5 bytes for. With more, unknown codes are slower to refuse.")   \
                                                                                                   \
    HEADING("Rate limits")                                                                         \
    FIXED(size, bucket_table_size, "6M", MIB / 8, 16384 * MIB,                                     \
      "Shared memory for the limiter's buckets, 64 bytes each.")                                   \
    X(number, password_attempts, "5", 1, 100000,                                                   \
      "Wrong passwords a minute for a link or person, per client. Ten times that for all clients.") \
                                                                                                   \
    HEADING("Visits")                                                                              \
    X(flag, count_visits, "true", 0, 0,                                                            \
      "Whether to count visits. maxVisits is enforced either way.")                                \
    X(number, visit_hourly_days, "400", 0, 36500,                                                  \
      "For how many days before today visits keep their time of day.")                             \
    X(number, usage_retention_days, "0", 0, 36500,                                                 \
      "For how many days before today the usage of clients on plans is kept. 0 means for ever.")   \
    X(number, visit_retention_days, "0", 0, 36500,                                                 \
      "For how many days before today visits stay in reports. 0 means for ever. Totals always stay.") \
    X(countries, country_database, "", 0, 0,                                                       \
      "A MaxMind DB file that gives visitors' countries. A reload reads it again.")                \
    X(header, country_header, "", 0, 0,                                                            \
      "A header in which trusted_proxies give the country, such as CF-IPCountry.")                 \
    FIXED(size, visit_buffer_size, "14M", MIB, 16384 * MIB,                                        \
      "Shared memory for visits that are not yet saved, about 34 bytes a link.")                   \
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
    X(flag, check_links, "false", 0, 0,                                                            \
      "Whether to visit links' targets, and mark those that keep failing as broken.")              \
    X(flag, fetch_titles, "false", 0, 0,                                                           \
      "Whether a link without a title gets that of its target's page.")                            \
    X(duration, check_interval, "24h", 1000, 365 * DAY_MS,                                         \
      "How often a link is checked. A failure is tried again after a 24th of this.")               \
    X(duration, check_timeout, "10s", 100, MINUTE_MS,                                              \
      "How long a target has to answer.")                                                          \
    X(number, check_host_rate, "2", 1, 1000,                                                       \
      "The most requests a second that checks and titles send to one host. A domain gets twice "   \
      "that for all its subdomains and ports.")                                                    \
    X(number, check_rate, "10", 1, 1000,                                                           \
      "The most requests a second that they send in all.")                                         \
    X(networks, outbound_networks, "", 0, 0,                                                       \
      "Private or otherwise special networks in which Runnel may visit a link's target.")          \
                                                                                                   \
    HEADING("YOURLS clients")                                                                      \
    X(flag, yourls_api, "false", 0, 0,                                                             \
      "Whether to serve /yourls-api.php.")                                                         \
    X(flag, yourls_unique_urls, "true", 0, 0,                                                      \
      "Whether shortening the same URL again returns the owner's existing link.")                  \
                                                                                                   \
    HEADING("Shlink clients")                                                                      \
    X(flag, shlink_api, "false", 0, 0,                                                             \
      "Whether to serve Shlink's API under /rest. No code may then be rest or start with rest/.")  \
                                                                                                   \
    HEADING("Monitoring")                                                                          \
    X(networks, metrics_networks, "", 0, 0,                                                        \
      "The networks that may read /metrics without an admin's key, such as 10.1.2.3.")
/* clang-format on */
