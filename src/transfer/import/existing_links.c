#include "transfer/import/existing_links.h"

#include <stdlib.h>

#include "resolve/cache_state.h"

static int compare_keys(const void *a, const void *b)
{
    const struct link *left = a, *right = b;
    int order = slice_compare(left->key.code, right->key.code);

    return order != 0 ? order : slice_compare(left->key.domain, right->key.domain);
}

enum status existing_links_load(struct task *task, const struct link_key *keys, size_t key_count,
                                const int64_t *request_keys, size_t request_count,
                                struct existing_links *out)
{
    struct links by_key, by_request;

    TRY(store_links_by_key(task, keys, key_count, &by_key));
    TRY(store_links_by_request(task, request_keys, request_count, &by_request));

    struct links all = { arena_new(task->arena, struct link, by_key.count + by_request.count), 0 };
    for (size_t i = 0; i < by_key.count; i++)
        all.items[all.count++] = by_key.items[i];
    for (size_t i = 0; i < by_request.count; i++)
        all.items[all.count++] = by_request.items[i];
    qsort(all.items, all.count, sizeof *all.items, compare_keys);
    cache_apply_links(task->shared, all);
    out->links = all;
    return store_origins_of(task, &all, &out->origins);
}

const struct link *existing_link_by_key(const struct existing_links *existing, struct link_key key)
{
    if (existing->links.count == 0)
        return NULL;
    return bsearch(&(struct link){ .key = key }, existing->links.items, existing->links.count,
                   sizeof(struct link), compare_keys);
}

const struct link *existing_link_by_request(const struct existing_links *existing,
                                            int64_t request_key)
{
    for (size_t i = 0; i < existing->links.count; i++)
        if (existing->links.items[i].request_key == request_key)
            return &existing->links.items[i];
    return NULL;
}

struct origin *existing_link_origin(const struct existing_links *existing, const struct link *link)
{
    return link ? origins_find(existing->origins, link->id) : NULL;
}
