#include "server/upgrade.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/log.h"
#include "base/text.h"
#include "server/listener.h"

struct program upgrade_find_program(void)
{
    struct program program = { "" };

    if (readlink("/proc/self/exe", program.path, sizeof program.path - 1) < 0)
        program.path[0] = '\0';
    return program;
}

/* The socket's descriptor and the workers' pids, separated by commas. Other releases read this. */
static struct slice format_handover(const struct handover *handover, struct arena *arena)
{
    struct text flag = text_in(arena);

    text_printf(&flag, "--inherit=%d", handover->listener);
    for (size_t i = 0; i < handover->worker_count; i++)
        text_printf(&flag, ",%d", handover->workers[i]);
    return text_slice(&flag);
}

enum status upgrade_inherit(struct slice inheritance, struct error *error, struct handover *out)
{
    int64_t number;

    if (!slice_to_int(slice_cut(&inheritance, ','), &number) || !listener_is((int)number))
        return error_set(error, ST_INVALID, "--inherit is for the master's own use");
    *out = (struct handover){ .listener = (int)number };
    while (out->worker_count < INSTANCE_WORKERS_MAX &&
           slice_to_int(slice_cut(&inheritance, ','), &number) && number > 0)
        if (waitpid((pid_t)number, NULL, WNOHANG) == 0)
            out->workers[out->worker_count++] = (pid_t)number;
    return ST_OK;
}

/* There is no way back from exec, so the new program is first asked whether it would start. */
void upgrade_attempt(const struct program *program, const char *config_path,
                     const struct handover *handover)
{
    char *path = (char *)program->path, *config = (char *)config_path;
    char *argv[] = { path, "serve", "--dry-run", config ? "--config" : NULL, config, NULL };
    struct arena arena = { 0 };
    int status = -1;
    pid_t trial;

    if (posix_spawn(&trial, path, NULL, NULL, argv, environ) == 0)
        waitpid(trial, &status, 0);
    if (status == 0) {
        log_info("upgrading", log_str("program", path));
        argv[2] = (char *)format_handover(handover, &arena).ptr;
        fcntl(handover->listener, F_SETFD, 0);
        execv(path, argv);
    }
    log_error("upgrade_refused", log_str("program", path));
    arena_free(&arena);
}
