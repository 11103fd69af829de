/* decide.c: times the limiter's decision (match, key, charge, count) for clients drawn at random
 * from a million, and prints the nanoseconds that one takes.
 *
 *     decide FILE    a configuration, whose first rule is used */
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>

#include "base/log.h"
#include "base/metrics.h"
#include "config/load.h"
#include "limit/limiter.h"
#include "limit/match.h"

enum { CLIENTS = 1000000, ROUNDS = 5, DECISIONS_PER_ROUND = 2000000 };

static void decide(struct task *task, const struct subject *subject)
{
    const struct limit_rule *rule = task->settings->limits.rules;

    INSIST(rule_matches(rule, subject));

    struct charge charge = { rule, bucket_key_address(rule, subject->client), .cost = 1 };
    struct charges charges = { &charge, 1 };
    limiter_record(task, charges, limiter_charge(task, charges, true));
}

static double time_round(struct task *task, uint64_t *seed)
{
    struct subject subject = { TRAFFIC_OWN, .method = SLICE("GET"), .path = SLICE("/a") };

    INSIST(address_parse(SLICE("0.0.0.0"), &subject.client));
    task->now = clock_now();
    for (int i = 0; i < DECISIONS_PER_ROUND; i++) {
        *seed = *seed * UINT64_C(6364136223846793005) + 1;
        uint32_t client = (uint32_t)hash_slot(*seed, CLIENTS);
        memcpy(subject.client.bytes + 12, &client, sizeof client);
        decide(task, &subject);
    }
    return (double)(clock_ns() - task->now.ns) / DECISIONS_PER_ROUND;
}

int main(int argc, char **argv)
{
    static struct metrics metrics;
    struct shared shared = { .secret = { 1, 2 }, .metrics = &metrics };
    struct arena arena = { 0 };
    struct error error = { .detail = "usage: decide FILE" };
    struct task task = { .shared = &shared, .arena = &arena, .error = &error };

    if (argc != 2 || settings_load(argv[1], NULL, &error, &task.settings) != ST_OK) {
        fprintf(stderr, "%s\n", error.detail);
        return 2;
    }
    log_send_to(LOG_TO_NOWHERE);

    size_t bytes = bucket_table_bytes(task.settings);
    void *memory = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    INSIST(memory != MAP_FAILED);
    shared.buckets = bucket_table_attach(memory, bytes);

    uint64_t seed = 1;
    time_round(&task, &seed); /* Fills the table. */
    for (int round = 0; round < ROUNDS; round++)
        printf("%.1f\n", time_round(&task, &seed));
    settings_release(task.settings);
    arena_free(&arena);
    return 0;
}
