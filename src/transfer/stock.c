#include "transfer/stock.h"

#include <stdlib.h>

#include "links/view.h"

static int compare_keys(const void *a, const void *b)
{
    const struct link *left = a, *right = b;
    int order = slice_compare(left->key.code, right->key.code);

    return order != 0 ? order : slice_compare(left->key.domain, right->key.domain);
}

enum status stock_load(struct task *task, const struct link_key *keys, size_t key_count,
                       const int64_t *request_keys, size_t request_count, struct stock *out)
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
    view_note_links(task->shared, all);
    out->links = all;
    return store_origins_of(task, &all, &out->origins);
}

const struct link *stock_by_key(const struct stock *stock, struct link_key key)
{
    if (stock->links.count == 0)
        return NULL;
    return bsearch(&(struct link){ .key = key }, stock->links.items, stock->links.count,
                   sizeof(struct link), compare_keys);
}

const struct link *stock_by_request(const struct stock *stock, int64_t request_key)
{
    for (size_t i = 0; i < stock->links.count; i++)
        if (stock->links.items[i].request_key == request_key)
            return &stock->links.items[i];
    return NULL;
}

struct origin *stock_origin(const struct stock *stock, const struct link *link)
{
    return link ? origins_find(stock->origins, link->id) : NULL;
}
