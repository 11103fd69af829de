#include "server/listener.h"

#include <errno.h>
#include <grp.h>
#include <netdb.h>
#include <pwd.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "base/endpoint.h"

/* A full backlog is an instant 502 from nginx. The kernel caps this at net.core.somaxconn. */
enum { BACKLOG = 65535 };

bool listener_is(int fd)
{
    int listening = 0;
    socklen_t size = sizeof listening;

    return getsockopt(fd, SOL_SOCKET, SO_ACCEPTCONN, &listening, &size) == 0 && listening;
}

/* These return why they failed, or NULL. */

static const char *bind_to(const struct sockaddr *address, socklen_t size, int *fd)
{
    const int on = 1;

    *fd = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (*fd < 0 || setsockopt(*fd, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on) != 0 ||
        bind(*fd, address, size) != 0)
        return strerror(errno);
    return NULL;
}

static const char *bind_tcp(const struct endpoint *at, int *fd)
{
    const struct addrinfo hints = { .ai_socktype = SOCK_STREAM };
    struct addrinfo *found;
    char port[8];

    snprintf(port, sizeof port, "%u", at->port);
    int failure = getaddrinfo(at->name, port, &hints, &found);
    if (failure != 0)
        return gai_strerror(failure);

    const char *cause = bind_to(found->ai_addr, found->ai_addrlen, fd);
    freeaddrinfo(found);
    return cause;
}

/* Removes a socket that nobody listens on, and nothing else. */
static void remove_leftover(const struct sockaddr_un *address)
{
    int probe = socket(AF_UNIX, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    struct stat file;

    if (lstat(address->sun_path, &file) == 0 && S_ISSOCK(file.st_mode) &&
        connect(probe, (const struct sockaddr *)address, sizeof *address) != 0 &&
        errno == ECONNREFUSED)
        unlink(address->sun_path);
    close(probe);
}

static const char *bind_unix(const struct settings *settings, const struct endpoint *at, int *fd)
{
    const struct passwd *user = geteuid() == 0 ? getpwnam(settings->user.ptr) : NULL;
    const struct group *group = getgrnam(settings->listen_group.ptr);
    struct sockaddr_un address = { .sun_family = AF_UNIX };

    if (settings->listen_group.len > 0 && !group)
        return "listen_group names no group";
    memcpy(address.sun_path, at->name, strlen(at->name));
    remove_leftover(&address);

    /* By umask, not chmod, which would follow a link put in the socket's place. */
    const mode_t former = umask(~(mode_t)strtoul(settings->listen_mode.ptr, NULL, 8) & 0777);
    const char *cause = bind_to((const struct sockaddr *)&address, sizeof address, fd);
    umask(former);
    if (!cause && (user || group) &&
        lchown(at->name, user ? user->pw_uid : (uid_t)-1, group ? group->gr_gid : (gid_t)-1) != 0)
        return "cannot give it to listen_group; is this user a member?";
    return cause;
}

enum status listener_open(const struct settings *settings, struct error *error, int *out)
{
    struct endpoint at;
    int fd = -1;

    INSIST(endpoint_parse(settings->listen, 0, &at));
    const char *cause = at.port != 0 ? bind_tcp(&at, &fd) : bind_unix(settings, &at, &fd);
    if (!cause && listen(fd, BACKLOG) != 0)
        cause = strerror(errno);
    if (!cause) {
        *out = fd;
        return ST_OK;
    }
    if (fd >= 0)
        close(fd);
    return error_set(error, ST_UNAVAILABLE, "cannot listen on %s: %s", settings->listen.ptr, cause);
}
