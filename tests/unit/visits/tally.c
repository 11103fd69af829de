#include <signal.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../unit.h"
#include "base/clock.h"
#include "visits/tally.h"

enum { SLOTS = 4096, KEYS = 200 };

/* A tally, and a stand-in for the database: commits are one store, of the batch's number. */
struct world {
    struct tally_head head;
    _Atomic uint64_t words[SLOTS];
    uint32_t sealed[SLOTS];
    struct tally_note notes[SLOTS];
    _Atomic int64_t committed;
    int64_t stored[2][KEYS + 1]; /* The one in force is that of committed's parity. */
};

static void unmap(void *world)
{
    munmap(world, sizeof(struct world));
}

static struct world *new_world(struct tally *tally, bool has_notes)
{
    struct world *world =
        mmap(NULL, sizeof *world, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    arena_adopt(&arena, world, unmap);
    *tally =
        (struct tally){ &world->head, world->words, world->sealed, has_notes ? world->notes : NULL,
                        SLOTS,        SLOTS };
    return world;
}

static void collect_once(const struct tally *tally, struct world *world)
{
    struct arena scratch = { 0 };
    struct tally_batch batch = tally_collect(tally, 0, &scratch);

    if (!tally_is_sealed(tally))
        tally_seal(tally, &batch);
    if (batch.number > world->committed) {
        int64_t *next = world->stored[batch.number % 2];
        memcpy(next, world->stored[world->committed % 2], sizeof world->stored[0]);
        for (const struct tally_entry *e = batch.entries;
             batch.count > 0 && e < batch.entries + batch.count; e++)
            next[e->rank] += e->count;
        world->committed = batch.number;
    }
    tally_settle(tally, &batch);
    arena_free(&scratch);
}

TEST(what_is_added_after_sealing_waits_for_the_next_batch)
{
    struct tally tally;
    struct world *world = new_world(&tally, false);

    assert_true(tally_add(&tally, 7, NULL));
    struct tally_batch batch = tally_collect(&tally, 0, &arena);
    tally_seal(&tally, &batch);
    assert_true(tally_add(&tally, 7, NULL));
    assert_true(tally_add(&tally, 8, NULL));

    collect_once(&tally, world);
    assert_int_equal(world->stored[1][7], 1);
    assert_int_equal(world->stored[1][8], 0);
    assert_int_equal(tally_sum(&tally), 2);
}

TEST(a_count_too_large_for_its_slot_takes_another)
{
    enum { MANY = 4200000 };
    struct tally tally;
    struct world *world = new_world(&tally, false);

    for (int i = 0; i < MANY; i++)
        tally_add(&tally, 7, NULL);
    assert_int_equal(tally_collect(&tally, 0, &arena).count, 2);
    collect_once(&tally, world);
    assert_int_equal(world->stored[1][7], MANY);
}

TEST(it_refuses_only_when_nearly_full_and_has_room_again_once_settled)
{
    struct tally tally;
    uint64_t seed = 1;

    new_world(&tally, false);
    for (int round = 0; round < 3; round++) {
        int64_t added = 0;
        while (tally_add(&tally, next_random(&seed) >> (64 - TALLY_KEY_BITS) | 1, NULL))
            added++;
        assert_in_range(added, SLOTS * 8 / 10, SLOTS);
        assert_int_equal(tally_sum(&tally), added);

        struct tally_batch batch = tally_collect(&tally, 0, &arena);
        tally_seal(&tally, &batch);
        tally_settle(&tally, &batch);
        assert_int_equal(tally_sum(&tally), 0);
    }
}

/* Ranks that are dense, spread over forty powers of two, or all the same. */
TEST(batches_are_bounded_and_take_every_rank_in_its_turn)
{
    enum { ENTRIES = 2000, BATCH_MAX = 100 };
    uint64_t seed = 3;

    for (int shape = 0; shape < 3; shape++) {
        struct tally tally;
        new_world(&tally, true);
        tally.batch_max = BATCH_MAX;
        for (uint64_t key = 1; key <= ENTRIES; key++) {
            const uint64_t ranks[] = { key, (next_random(&seed) >> (24 + key % 40)) + 1, 7 };
            assert_true(tally_add(&tally, key, &(struct tally_note){ .rank = ranks[shape] }));
        }

        struct tally_batch batch = { 0 };
        size_t left = ENTRIES, batches = 0;
        do {
            const uint64_t first = batch.next_rank;
            batch = tally_collect(&tally, first, &arena);
            assert_int_equal(batch.waiting, left);
            assert_in_range(batch.count, 0, BATCH_MAX);
            for (size_t i = 0; i < batch.count; i++)
                assert_in_range(batch.entries[i].rank, first,
                                batch.next_rank ? batch.next_rank : UINT64_MAX);
            tally_seal(&tally, &batch);
            assert_int_equal(tally_collect(&tally, 0, &arena).count, batch.count);
            tally_settle(&tally, &batch);
            left -= batch.count;
            assert_true(++batches <= 3 * ENTRIES / BATCH_MAX);
        } while (batch.next_rank != 0);
        assert_int_equal(tally_sum(&tally), 0);
    }
}

enum { WRITERS = 2, EACH = 500000 };

static void start_writer(const struct tally *tally)
{
    if (fork() != 0)
        return;
    for (uint64_t i = 0; i < EACH; i++) {
        const struct tally_note note = { .rank = i % KEYS + 1 };
        tally_add(tally, note.rank, tally->notes ? &note : NULL);
    }
    _exit(0);
}

static void count_a_million_while_collectors_die(bool has_notes)
{
    struct tally tally;
    struct world *world = new_world(&tally, has_notes);
    uint64_t seed = 2;

    for (int i = 0; i < WRITERS; i++)
        start_writer(&tally);
    for (int writers = WRITERS; writers > 0;) {
        const pid_t collector = fork();
        if (collector == 0)
            for (;;)
                collect_once(&tally, world);
        assert_true(collector > 0);
        clock_sleep((int64_t)(next_random(&seed) % (uint64_t)NS_PER_MS));
        kill(collector, SIGKILL);
        waitpid(collector, NULL, 0);
        writers -= waitpid(-1, NULL, WNOHANG) > 0;
    }
    collect_once(&tally, world);
    collect_once(&tally, world);
    for (size_t key = 1; key <= KEYS; key++)
        assert_int_equal(world->stored[world->committed % 2][key], WRITERS * EACH / KEYS);
}

TEST(a_million_count_a_million_however_often_the_collector_is_killed)
{
    count_a_million_while_collectors_die(false);
    count_a_million_while_collectors_die(true);
}

TEST(a_settlement_that_was_cut_short_subtracts_nothing_twice)
{
    struct tally tally;

    new_world(&tally, false);
    for (uint64_t key = 1; key <= 4; key++)
        tally_add(&tally, key, NULL);
    struct tally_batch batch = tally_collect(&tally, 0, &arena);
    tally_seal(&tally, &batch);
    batch.count = 2;
    tally_settle(&tally, &batch);
    tally.head->phase--;
    for (uint64_t key = 1; key <= 4; key++)
        tally_add(&tally, key, NULL);

    const struct tally_batch again = tally_collect(&tally, 0, &arena);
    assert_int_equal(again.number, batch.number);
    tally_settle(&tally, &again);
    assert_int_equal(tally_sum(&tally), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_added_after_sealing_waits_for_the_next_batch),
        cmocka_unit_test(a_count_too_large_for_its_slot_takes_another),
        cmocka_unit_test(it_refuses_only_when_nearly_full_and_has_room_again_once_settled),
        cmocka_unit_test(batches_are_bounded_and_take_every_rank_in_its_turn),
        cmocka_unit_test(a_million_count_a_million_however_often_the_collector_is_killed),
        cmocka_unit_test(a_settlement_that_was_cut_short_subtracts_nothing_twice),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
