/* shared_memory.h: for tests of the tables that processes share. */
#pragma once

#include <signal.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/hash.h"
#include "unit.h"

/* Zeroed, shared with children, and followed by a page that cannot be touched. bytes is a multiple
 * of 64. */
static inline void *shared_memory(size_t bytes)
{
    const size_t page = (size_t)getpagesize(), usable = (bytes + page - 1) / page * page;
    char *start =
        mmap(NULL, usable + page, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);

    assert_ptr_not_equal(start, MAP_FAILED);
    assert_int_equal(mprotect(start + usable, page, PROT_NONE), 0);
    return start + usable - bytes;
}

/* Stands in for a keyed hash of number. */
static inline struct hash key_of(uint64_t number)
{
    struct hash key = { .low = next_random(&number) };

    key.high = next_random(&number);
    return key;
}

/* The child dies with the test, and of its own faults rather than return into cmocka. */
static inline pid_t fork_child(void)
{
    pid_t pid = fork();

    assert_true(pid >= 0);
    if (pid == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGSEGV, SIG_DFL);
        signal(SIGBUS, SIG_DFL);
    }
    return pid;
}

/* As waitpid reports it. */
static inline int wait_for(pid_t child)
{
    int status = -1;

    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}
