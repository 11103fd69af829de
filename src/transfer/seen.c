/* A hash table whose chains run through a file that is only appended to. */
#include "transfer/seen.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { CHAINS = 1 << 20, NODES_PER_WRITE = 2048 };

struct node {
    struct hash key;
    int64_t line;
    uint32_t target_digest;
    uint32_t older; /* Nodes are numbered from 1. */
};

struct seen {
    FILE *file;
    uint32_t written, pending;
    struct node unwritten[NODES_PER_WRITE];
    uint32_t newest[CHAINS];
};

static void release(void *object)
{
    struct seen *seen = object;

    if (seen->file)
        fclose(seen->file);
    free(seen);
}

static enum status failed(struct task *task)
{
    return error_set(task->error, ST_UNAVAILABLE, "cannot use a temporary file in %s: %s", P_tmpdir,
                     strerror(errno));
}

enum status seen_open(struct task *task, struct seen **out)
{
    *out = heap_zeroed(sizeof **out);
    arena_adopt(task->arena, *out, release);
    (*out)->file = tmpfile();
    return (*out)->file ? ST_OK : failed(task);
}

enum status seen_find(struct task *task, struct seen *seen, struct hash key, struct sighting *out)
{
    struct node node = { .older = seen->newest[hash_slot(key.high, CHAINS)] };

    while (node.older > 0) {
        uint32_t index = node.older - 1;
        if (index >= seen->written)
            node = seen->unwritten[index - seen->written];
        else if (pread(fileno(seen->file), &node, sizeof node, (off_t)(index * sizeof node)) !=
                 sizeof node)
            return failed(task);
        if (node.key.low == key.low && node.key.high == key.high) {
            *out = (struct sighting){ node.line, node.target_digest };
            return ST_OK;
        }
    }
    return ST_NOT_FOUND;
}

enum status seen_add(struct task *task, struct seen *seen, struct hash key,
                     struct sighting sighting)
{
    uint32_t *newest = &seen->newest[hash_slot(key.high, CHAINS)];

    if (seen->pending == NODES_PER_WRITE) {
        if (fwrite(seen->unwritten, sizeof seen->unwritten, 1, seen->file) != 1 ||
            fflush(seen->file) != 0)
            return failed(task);
        seen->written += seen->pending;
        seen->pending = 0;
    }
    seen->unwritten[seen->pending++] =
        (struct node){ key, sighting.line, sighting.target_digest, *newest };
    *newest = seen->written + seen->pending;
    return ST_OK;
}
