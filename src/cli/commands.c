/* commands.c: every subcommand, in the order of the help, and the flags that they share. */
#include "cli/command.h"

/* clang-format off */
#define COMMANDS(X)             \
    X(serve_command)            \
    X(migrate_command)          \
    X(check_command)            \
    X(status_command)           \
    X(reload_command)           \
    X(link_create_command)      \
    X(link_show_command)        \
    X(link_list_command)        \
    X(link_edit_command)        \
    X(link_edit_many_command)   \
    X(link_try_command)         \
    X(link_delete_command)      \
    X(link_history_command)     \
    X(link_disable_command)     \
    X(link_stats_command)       \
    X(link_clear_stats_command) \
    X(link_qr_command)          \
    X(tag_list_command)         \
    X(tag_rename_command)       \
    X(tag_remove_command)       \
    X(misses_command)           \
    X(user_create_command)      \
    X(user_list_command)        \
    X(user_edit_command)        \
    X(user_invite_command)      \
    X(user_delete_command)      \
    X(session_list_command)     \
    X(session_end_command)      \
    X(audit_command)            \
    X(key_create_command)       \
    X(key_list_command)         \
    X(key_revoke_command)       \
    X(events_command)           \
    X(webhook_create_command)   \
    X(webhook_list_command)     \
    X(webhook_edit_command)     \
    X(webhook_test_command)     \
    X(webhook_deliveries_command) \
    X(webhook_resend_command)   \
    X(webhook_secret_command)   \
    X(webhook_delete_command)   \
    X(import_command)           \
    X(export_command)           \
    X(buckets_command)          \
    X(limits_try_command)       \
    X(limits_replay_command)    \
    X(plan_set_command)         \
    X(plan_list_command)        \
    X(plan_delete_command)      \
    X(plan_assign_command)      \
    X(plan_unassign_command)    \
    X(plan_clients_command)     \
    X(usage_command)            \
    X(outcomes_command)         \
    X(settings_command)         \
    X(routes_command)           \
    X(completion_command)       \
    X(help_command)
/* clang-format on */

#define AS_DECLARATION(name) extern const struct command name;
COMMANDS(AS_DECLARATION)

#define AS_ROW(name) &(name),
const struct command *const commands[] = { COMMANDS(AS_ROW) NULL };

const struct flag common_flags[] = {
    { "config", "FILE", "The configuration file, in place of $RUNNEL_CONFIG or the default one." },
    { "help", NULL, "Describe the command." },
    { "version", NULL, "Print Runnel's version." },
    { 0 },
};
