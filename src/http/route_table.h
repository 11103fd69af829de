/* route_table.h: every route. routes.h says what the columns mean. The two rows that take any
 * path stay last. */
#pragma once

/* clang-format off */
#define ROUTES(X)                                                                             \
    X(GET,    "/",                         PUBLIC,   LOOP, 0,       handle_root)              \
    X(GET,    "/healthz",                  PUBLIC,   LOOP, 0,       handle_health)            \
    X(GET,    "/robots.txt",               PUBLIC,   LOOP, 0,       handle_robots)            \
    X(GET,    "/favicon.ico",              PUBLIC,   LOOP, 0,       handle_favicon)           \
    X(POST,   "/api/v1/urls",              CREATE,   LOOP, 0,       handle_create)            \
    X(POST,   "/api/v1/urls/batch",        WRITE,    SLOW, 1 << 20, handle_batch)             \
    X(GET,    "/api/v1/urls",              READ,     API,  0,       handle_list_links)        \
    X(GET,    "/api/v1/urls/{id}",         READ,     API,  0,       handle_get_link)          \
    X(PATCH,  "/api/v1/urls/{id}",         WRITE,    API,  0,       handle_patch_link)        \
    X(DELETE, "/api/v1/urls/{id}",         WRITE,    API,  0,       handle_delete_link)       \
    X(GET,    "/api/v1/urls/{id}/history", READ,     API,  0,       handle_link_history)      \
    X(POST,   "/api/v1/rules/try",         READ,     API,  0,       handle_try_rules)         \
    X(POST,   "/api/v1/bans",              ADMIN,    SLOW, 0,       handle_ban)               \
    X(POST,   "/api/v1/edits",             WRITE,    SLOW, 1 << 20, handle_edit_links)        \
    X(PATCH,  "/api/v1/tags/{name}",       WRITE,    SLOW, 0,       handle_rename_tag)        \
    X(DELETE, "/api/v1/tags/{name}",       WRITE,    SLOW, 0,       handle_remove_tag)        \
    X(GET,    "/api/v1/jobs/{id}",         READ,     API,  0,       handle_get_job)           \
    X(GET,    "/api/v1/keys",              READ,     API,  0,       handle_list_keys)         \
    X(POST,   "/api/v1/keys",              READ,     API,  0,       handle_create_key)        \
    X(DELETE, "/api/v1/keys/{id}",         READ,     API,  0,       handle_revoke_key)        \
    X(GET,    "/api/v1/users",             ADMIN,    API,  0,       handle_list_users)        \
    X(POST,   "/api/v1/users",             ADMIN,    SLOW, 0,       handle_create_user)       \
    X(GET,    "/api/v1/users/{name}",      READ,     API,  0,       handle_get_user)          \
    X(PATCH,  "/api/v1/users/{name}",      READ,     API,  0,       handle_patch_user)        \
    X(DELETE, "/api/v1/users/{name}",      ADMIN,    API,  0,       handle_delete_user)       \
    X(POST,   "/api/v1/users/{name}/invitation", ADMIN,    API,  0,       handle_invite_user) \
    X(POST,   "/api/v1/invitations/check", PUBLIC,   LOOP, 0,       handle_check_invitation)  \
    X(GET,    "/api/v1/sessions",          READ,     API,  0,       handle_list_sessions)     \
    X(POST,   "/api/v1/sessions",          PUBLIC,   LOOP, 0,       handle_sign_in)           \
    X(DELETE, "/api/v1/sessions/{id}",     READ,     API,  0,       handle_end_session)       \
    X(GET,    "/api/v1/sign-in-methods",   PUBLIC,   LOOP, 0,       handle_sign_in_methods)   \
    X(GET,    "/api/v1/audit",             ADMIN,    API,  0,       handle_audit)             \
    X(GET,    "/api/v1/events",            READ,     API,  0,       handle_list_events)       \
    X(GET,    "/api/v1/webhooks",          ADMIN,    API,  0,       handle_list_webhooks)     \
    X(POST,   "/api/v1/webhooks",          ADMIN,    API,  0,       handle_create_webhook)    \
    X(GET,    "/api/v1/webhooks/{id}",     ADMIN,    API,  0,       handle_get_webhook)       \
    X(PATCH,  "/api/v1/webhooks/{id}",     ADMIN,    API,  0,       handle_patch_webhook)     \
    X(DELETE, "/api/v1/webhooks/{id}",     ADMIN,    SLOW, 0,       handle_delete_webhook)    \
    X(POST,   "/api/v1/webhooks/{id}/secret", ADMIN,    API,  0,       handle_renew_secret)   \
    X(POST,   "/api/v1/webhooks/{id}/test", ADMIN,    API,  0,       handle_test_webhook)     \
    X(GET,    "/api/v1/webhooks/{id}/deliveries", ADMIN,    API,  0,       handle_list_deliveries) \
    X(POST,   "/api/v1/webhooks/{id}/deliveries/{delivery}/resend", ADMIN,    API,  0,       handle_resend) \
    X(GET,    "/api/v1/me",                READ,     LOOP, 0,       handle_me)                \
    X(GET,    "/api/v1/openapi.json",      PUBLIC,   LOOP, 0,       handle_openapi)           \
    X(GET,    "/api/v1/urls/{id}/stats",   READ,     API,  0,       handle_link_stats)        \
    X(DELETE, "/api/v1/urls/{id}/stats",   WRITE,    SLOW, 0,       handle_clear_stats)       \
    X(GET,    "/api/v1/urls/{id}/qr",      READ,     API,  0,       handle_link_qr)           \
    X(GET,    "/api/v1/qr",                CREATE,   API,  0,       handle_qr)                \
    X(GET,    "/api/v1/stats",             READ,     SLOW, 0,       handle_stats)             \
    X(GET,    "/api/v1/tags",              READ,     SLOW, 0,       handle_list_tags)         \
    X(GET,    "/api/v1/misses",            ADMIN,    API,  0,       handle_misses)            \
    X(POST,   "/api/v1/import",            ADMIN,    SLOW, 8 << 20, handle_import)            \
    X(POST,   "/api/v1/uploads",           ADMIN,    API,  0,       handle_create_upload)     \
    X(GET,    "/api/v1/uploads",           ADMIN,    API,  0,       handle_list_uploads)      \
    X(GET,    "/api/v1/uploads/{id}",      ADMIN,    API,  0,       handle_get_upload)        \
    X(DELETE, "/api/v1/uploads/{id}",      ADMIN,    API,  0,       handle_remove_upload)     \
    X(PUT,    "/api/v1/uploads/{id}/pieces/{number}", ADMIN,    SLOW, 1 << 20, handle_put_piece) \
    X(GET,    "/api/v1/uploads/{id}/preview", ADMIN,    SLOW, 0,       handle_preview_upload) \
    X(POST,   "/api/v1/uploads/{id}/import", ADMIN,    API,  0,       handle_import_upload)   \
    X(GET,    "/api/v1/imports",           ADMIN,    SLOW, 0,       handle_list_imports)      \
    X(GET,    "/api/v1/imports/{id}/rejected", ADMIN,    SLOW, 0,       handle_import_rejects) \
    X(GET,    "/api/v1/export",            READ,     SLOW, 0,       handle_export)            \
    X(GET,    "/leaky-bucket",             BUCKETS,  LOOP, 0,       handle_public_buckets)    \
    X(POST,   "/leaky-bucket",             BUCKETS,  LOOP, 0,       handle_fill_bucket)       \
    X(GET,    "/api/v1/buckets",           LIMITER,  API,  0,       handle_list_buckets)      \
    X(DELETE, "/api/v1/buckets",           LIMITER,  SLOW, 0,       handle_reset_buckets)     \
    X(GET,    "/api/v1/buckets/rules",     LIMITER,  LOOP, 0,       handle_list_bucket_rules) \
    X(GET,    "/api/v1/buckets/assignments", LIMITER,  API,  0,       handle_list_assignments) \
    X(PUT,    "/api/v1/buckets/assignments", LIMITER,  SLOW, 4 << 20, handle_put_assignments) \
    X(DELETE, "/api/v1/buckets/assignments", LIMITER,  API,  0,       handle_delete_assignment) \
    X(GET,    "/api/v1/buckets/usage",     LIMITER,  SLOW, 0,       handle_list_usage)        \
    X(POST,   "/api/v1/limits/try",        LIMITER,  API,  0,       handle_try_limits)        \
    X(GET,    "/api/v1/plans",             LIMITER,  API,  0,       handle_list_plans)        \
    X(GET,    "/api/v1/plans/{name}",      LIMITER,  API,  0,       handle_get_plan)          \
    X(PUT,    "/api/v1/plans/{name}",      LIMITER,  API,  0,       handle_put_plan)          \
    X(DELETE, "/api/v1/plans/{name}",      LIMITER,  API,  0,       handle_delete_plan)       \
    X(GET,    "/api/v1/gate",              PUBLIC,   LOOP, 0,       handle_ask_gate)          \
    X(POST,   "/api/v1/outcomes",          PUBLIC,   LOOKUP, 0,     handle_report_outcomes)   \
    X(GET,    "/yourls-api.php",           PUBLIC,   LOOP, 0,       handle_yourls_off)        \
    X(POST,   "/yourls-api.php",           PUBLIC,   LOOP, 0,       handle_yourls_off)        \
    X(GET,    "/readyz",                   PUBLIC,   LOOP, 0,       handle_ready)             \
    X(GET,    "/metrics",                  OPTIONAL, LOOP, 0,       handle_metrics)           \
    X(GET,    "/admin",                    PUBLIC,   LOOP, 0,       handle_console_folder)    \
    X(GET,    "/admin/sso",                PUBLIC,   LOOP, 0,       handle_sign_on)           \
    X(GET,    "/admin/sso/callback",       PUBLIC,   LOOP, 0,       handle_sign_on_callback)  \
    X(GET,    "/admin/*",                  PUBLIC,   LOOP, 0,       handle_console)           \
    X(GET,    "/*",                        PUBLIC,   LOOP, 0,       handle_follow)            \
    X(POST,   "/*",                        PUBLIC,   LOOP, 0,       handle_follow)
/* clang-format on */
