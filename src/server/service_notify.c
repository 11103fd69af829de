#include "server/service_notify.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum status service_write_pid(struct slice path, struct error *error)
{
    if (path.len == 0)
        return ST_OK;

    int fd = open(path.ptr, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0644);
    enum status status =
        fd >= 0 && dprintf(fd, "%d\n", getpid()) > 0
            ? ST_OK
            : error_set(error, ST_UNAVAILABLE, "pid_file: %s: %s", path.ptr, strerror(errno));
    if (fd >= 0)
        close(fd);
    return status;
}

void service_remove_pid(struct slice path)
{
    if (path.len > 0)
        unlink(path.ptr);
}

void service_notify(const char *state)
{
    const struct slice path = slice_of(getenv("NOTIFY_SOCKET"));
    struct sockaddr_un address = { .sun_family = AF_UNIX };

    if (path.len == 0 || path.len >= sizeof address.sun_path)
        return;
    memcpy(address.sun_path, path.ptr, path.len);
    if (path.ptr[0] == '@')
        address.sun_path[0] = '\0';

    int fd = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
    sendto(fd, state, strlen(state), 0, (const struct sockaddr *)&address,
           (socklen_t)(offsetof(struct sockaddr_un, sun_path) + path.len));
    close(fd);
}
