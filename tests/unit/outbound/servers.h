/* servers.h: three small HTTP servers on loopback, and names for them.
 *
 * Server N listens on 127.0.0.N, and all have the same port. Each also plays a proxy: it accepts a
 * CONNECT, and then answers what comes through the tunnel itself, so nothing is passed on. */
#pragma once

#include <arpa/inet.h>
#include <netdb.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "../unit.h"

enum { SERVERS = 3 };

static int port;
static sem_t slow_lookup_began, slow_lookup_may_end;

/* What the servers have seen: "N accepts" for a connection, "N<" and the head and body of a
 * request. A server notes it before it replies. */
static char journal[1 << 16];
static pthread_mutex_t journal_mutex = PTHREAD_MUTEX_INITIALIZER;

static void note(int server, const char *event, const char *text)
{
    pthread_mutex_lock(&journal_mutex);
    const size_t used = strlen(journal);
    snprintf(journal + used, sizeof journal - used, "%d%s%s\n", server, event, text);
    pthread_mutex_unlock(&journal_mutex);
}

/* Empties the journal. */
static const char *take_journal(void)
{
    pthread_mutex_lock(&journal_mutex);
    const char *copy = arena_copy(&arena, slice_of(journal)).ptr;
    journal[0] = '\0';
    pthread_mutex_unlock(&journal_mutex);
    return copy;
}

static struct sockaddr_in address_of_server(int server)
{
    return (struct sockaddr_in){ .sin_family = AF_INET,
                                 .sin_port = htons((uint16_t)port),
                                 .sin_addr = { htonl(0x7f000000U + (unsigned)server) } };
}

/* These two replace libc's, so that libcurl asks no name server. A name such as s21.test has the
 * addresses of servers 2 and 1. slow.test has none, and says so only when it is let. */
/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int getaddrinfo(const char *name, const char *service, const struct addrinfo *hints,
                struct addrinfo **out)
{
    *out = NULL;
    if (strcmp(name, "slow.test") == 0) {
        sem_post(&slow_lookup_began);
        sem_wait(&slow_lookup_may_end);
    }

    struct addrinfo **last = out;
    for (const char *digit = name + 1; name[0] == 's' && *digit >= '1' && *digit <= '3'; digit++) {
        struct addrinfo *info = *last = heap_zeroed(sizeof *info + sizeof(struct sockaddr_in));

        *(struct sockaddr_in *)(info + 1) = address_of_server(*digit - '0');
        *info = (struct addrinfo){ .ai_family = AF_INET,
                                   .ai_socktype = SOCK_STREAM,
                                   .ai_addrlen = sizeof(struct sockaddr_in),
                                   .ai_addr = (struct sockaddr *)(info + 1) };
        last = &info->ai_next;
    }
    return *out ? 0 : EAI_NONAME;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
void freeaddrinfo(struct addrinfo *info)
{
    for (struct addrinfo *next; info; info = next) {
        next = info->ai_next;
        free(info);
    }
}

/* The first whose line starts a request answers it. A repeated part is sent until the client hangs
 * up. */
static const struct {
    const char *line, *reply, *repeated;
} replies[] = {
    { "CONNECT 127.0.0.3:", "HTTP/1.1 502 No\r\nContent-Length: 0\r\n\r\n", NULL },
    { "CONNECT 127.0.0.4:", "HTTP/1.1 403 No\r\nContent-Length: 0\r\n\r\n", NULL },
    { "CONNECT ", "HTTP/1.1 200 OK\r\nContent-Type: of/proxy\r\n\r\n", NULL },
    { "GET /silent ", "", NULL },
    { "GET /stalled ", "HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nabc", NULL },
    { "GET /no-body ", "HTTP/1.1 103 Wait\r\n\r\nHTTP/1.1 404 No\r\nContent-Length: 9\r\n\r\n",
      NULL },
    { "GET /endless ", "HTTP/1.1 200 OK\r\n\r\n", "0123456789" },
    { "GET /endless-redirect ", "HTTP/1.1 302 Go\r\nLocation: /\r\n\r\n", "0123456789" },
    { "GET /endless-headers ", "HTTP/1.1 200 OK\r\n", "Padding: 0123456789012345678901234567\r\n" },
    { "",
      "HTTP/1.1 200 OK\r\nContent-Type: text/plain\r\nRetry-After: 7\r\n"
      "Content-Length: 5\r\n\r\nhello",
      NULL },
};

static bool send_text(int fd, const char *text)
{
    return send(fd, text, strlen(text), MSG_NOSIGNAL) >= 0;
}

/* The path /307?LOCATION asks for such a redirect. */
static void answer(int fd, const char *request)
{
    char status[4], location[500], reply[600];
    size_t i = 0;

    if (sscanf(request, "%*s /%3[0-9]?%499s", status, location) == 2) {
        snprintf(reply, sizeof reply, "HTTP/1.1 %s Go\r\nLocation: %s\r\nContent-Length: 0\r\n\r\n",
                 status, location);
        send_text(fd, reply);
        return;
    }
    while (!slice_starts(slice_of(request), slice_of(replies[i].line)))
        i++;
    send_text(fd, replies[i].reply);
    while (replies[i].repeated && send_text(fd, replies[i].repeated))
        continue;
}

/* Of a TLS handshake, the text that its first message holds, and then the end. */
static void note_handshake(int server, const char *bytes, size_t count)
{
    char text[4096] = "";

    for (size_t i = 0; i < count; i++)
        text[i] = (char)(bytes[i] > ' ' && bytes[i] <= '~' ? bytes[i] : '_');
    note(server, "<TLS ", text);
}

/* libcurl writes a short request in one piece, and waits for its reply. */
static void *serve_connection(void *context)
{
    const int fd = *(int *)context;
    struct sockaddr_in local = { 0 };
    char request[4096];

    free(context);
    getsockname(fd, (struct sockaddr *)&local, &(socklen_t){ sizeof local });

    const int server = (int)(ntohl(local.sin_addr.s_addr) & 0xff);
    note(server, " accepts", "");
    for (ssize_t count; (count = read(fd, request, sizeof request - 1)) > 0;) {
        request[count] = '\0';
        if (request[0] == 0x16) {
            note_handshake(server, request, (size_t)count);
            break;
        }
        note(server, "<", request);
        answer(fd, request);
    }
    close(fd);
    return NULL;
}

static void spawn(void *(*run)(void *), int fd)
{
    int *context = heap_zeroed(sizeof *context);
    pthread_t thread;

    *context = fd;
    INSIST(pthread_create(&thread, NULL, run, context) == 0);
    pthread_detach(thread);
}

static void *accept_connections(void *context)
{
    const int listener = *(int *)context;

    free(context);
    for (int fd; (fd = accept(listener, NULL, NULL)) >= 0;)
        spawn(serve_connection, fd);
    return NULL;
}

static int bound_socket(struct sockaddr_in address)
{
    const int fd = socket(AF_INET, SOCK_STREAM, 0);

    setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){ 1 }, sizeof(int));
    INSIST(bind(fd, (struct sockaddr *)&address, sizeof address) == 0);
    return fd;
}

static int start_servers(void **state)
{
    /* It does not listen, but finds a port that is free on every address. */
    struct sockaddr_in any = { .sin_family = AF_INET };
    const int holder = bound_socket(any);

    getsockname(holder, (struct sockaddr *)&any, &(socklen_t){ sizeof any });
    port = ntohs(any.sin_port);
    sem_init(&slow_lookup_began, 0, 0);
    sem_init(&slow_lookup_may_end, 0, 0);
    for (int server = 1; server <= SERVERS; server++) {
        const int fd = bound_socket(address_of_server(server));

        INSIST(listen(fd, 64) == 0);
        spawn(accept_connections, fd);
    }
    close(holder);
    return 0;
}
