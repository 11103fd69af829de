#pragma once

/* clang-format off */
#define MANAGE_SETTINGS(X, HEADING)
#define MANAGE_METRICS(X)
#define MANAGE_ROUTES(X)                                                        \
    X(GET,    "/api/v1/urls",              READ,   API,  0, handle_list_links)   \
    X(GET,    "/api/v1/urls/{id}",         READ,   API,  0, handle_get_link)     \
    X(PATCH,  "/api/v1/urls/{id}",         WRITE,  API,  0, handle_patch_link)   \
    X(DELETE, "/api/v1/urls/{id}",         WRITE,  API,  0, handle_delete_link)  \
    X(GET,    "/api/v1/urls/{id}/history", READ,   API,  0, handle_link_history) \
    X(POST,   "/api/v1/bans",              ADMIN,  SLOW, 0, handle_ban)          \
    X(GET,    "/api/v1/keys",              ADMIN,  API,  0, handle_list_keys)    \
    X(POST,   "/api/v1/keys",              ADMIN,  API,  0, handle_create_key)   \
    X(DELETE, "/api/v1/keys/{id}",         ADMIN,  API,  0, handle_revoke_key)   \
    X(GET,    "/api/v1/me",                READ,   LOOP, 0, handle_me)           \
    X(GET,    "/api/v1/openapi.json",      PUBLIC, LOOP, 0, handle_openapi)
#define MANAGE_COMMANDS(X)                                                            \
    X(link_create_command) X(link_show_command) X(link_list_command) X(link_edit_command) \
    X(link_delete_command) X(link_history_command) X(link_disable_command)            \
    X(key_create_command) X(key_list_command) X(key_revoke_command)
/* clang-format on */
