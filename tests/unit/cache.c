#include <pthread.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "base/breaker.h"
#include "base/metrics.h"
#include "cache/cache.h"
#include "configured.h"

/* Tells one client that nothing is cached. */
static void *serve_misses(void *listener)
{
    const int peer = accept(*(int *)listener, NULL, NULL);

    for (char byte; read(peer, &byte, 1) == 1;)
        if (byte == '\n')
            send(peer, "END\r\n", 5, MSG_NOSIGNAL);
    close(peer);
    return NULL;
}

static const struct settings *settings_for(const char *server)
{
    return configured((char *)text_format(&arena, "RUNNEL_MEMCACHED=%s", server).ptr,
                      "RUNNEL_MEMCACHED_TIMEOUT=10s");
}

TEST(a_task_reaches_the_server_of_its_own_settings)
{
    struct sockaddr_un address = { .sun_family = AF_UNIX };
    int listener = socket(AF_UNIX, SOCK_STREAM, 0);
    pthread_t server;

    snprintf(address.sun_path, sizeof address.sun_path, "%s", file_with(SLICE("")));
    unlink(address.sun_path);
    assert_int_equal(bind(listener, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(listener, 1), 0);
    assert_int_equal(pthread_create(&server, NULL, serve_misses, &listener), 0);

    const struct shared shared = { .metrics = arena_new(&arena, struct metrics, 1),
                                   .breakers = arena_new(&arena, struct breakers, 1) };
    struct task older = {
        settings_for(address.sun_path), &shared, NULL, cache_new(), &arena, .error = &error
    };
    struct task newer = older;
    newer.settings = settings_for("/no/such/memcached.sock");

    assert_int_equal(cache_ping(&newer, 0), ST_UNAVAILABLE);
    assert_int_equal(cache_ping(&older, 0), ST_OK);
    assert_int_equal(cache_ping(&newer, 0), ST_UNAVAILABLE);

    cache_free(older.cache);
    pthread_join(server, NULL);
    close(listener);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_task_reaches_the_server_of_its_own_settings),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
