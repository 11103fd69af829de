/* What a backup holds besides links. */
#include "config/settings.h"
#include "store/backup.h"
#include "transfer/restore.h"
#include "transfer/stock.h"

static const struct key *find_rival(struct keys keys, const struct key *key)
{
    for (const struct key *other = keys.items; other < keys.items + keys.count; other++)
        if (slice_equal(other->id, key->id) ||
            slice_equal(BYTES_OF(other->digest), BYTES_OF(key->digest)))
            return other;
    return NULL;
}

enum status restore_keys(struct task *task, struct change *change, void *restorings)
{
    const struct restorings *lines = restorings;
    struct keys stored;

    TRY(store_keys_all(task, &stored));
    for (size_t i = 0; i < lines->count; i++) {
        struct restoring *item = lines->items[i];
        const struct key *key = &item->line.key, *rival = find_rival(stored, key);

        item->is_new = !rival;
        if (rival && !slice_equal(BYTES_OF(rival->digest), BYTES_OF(key->digest)))
            item->conflict = SLICE("conflict: another key has this id");
        if (rival || !change)
            continue;

        enum status status = store_key_insert(task, key);
        if (status == ST_CONFLICT)
            item->conflict = SLICE("conflict: an earlier line has this id or digest");
        else
            TRY(status);
        change_keys(change);
    }
    return ST_OK;
}

/* For each line, the id of its link, or else 0 and a conflict. */
static enum status find_links(struct task *task, const struct restorings *lines,
                              struct link_number **out)
{
    struct link_key *keys = arena_new(task->arena, struct link_key, lines->count);
    struct stock stock;

    *out = arena_new(task->arena, struct link_number, lines->count);
    for (size_t i = 0; i < lines->count; i++)
        keys[i] = lines->items[i]->line.link.key;
    TRY(stock_load(task, keys, lines->count, NULL, 0, &stock));
    for (size_t i = 0; i < lines->count; i++) {
        const struct link *link = stock_by_key(&stock, keys[i]);
        bool is_it = link && link->created_ms == lines->items[i]->line.link.created_ms;
        (*out)[i].link_id = is_it ? link->id : 0;
        lines->items[i]->conflict = is_it ? SLICE("") : SLICE("its link has not been restored");
    }
    return ST_OK;
}

enum status restore_edits(struct task *task, struct change *change, void *restorings)
{
    const struct restorings *lines = restorings;
    struct history added = { arena_new(task->arena, struct history_entry, lines->count), 0 };
    struct link_number *stored;

    TRY(find_links(task, lines, &stored));
    TRY(store_history_count(task, stored, lines->count));
    for (size_t i = 0; i < lines->count; i++) {
        struct restoring *item = lines->items[i];
        if (stored[i].link_id == 0 || item->line.number <= stored[i].number)
            continue;
        if (item->line.number > stored[i].number + 1) {
            item->conflict = SLICE("the edit before it has not been restored");
            continue;
        }
        item->line.edit.link_id = stored[i].link_id;
        item->line.edit.change = change_number(change);
        added.items[added.count++] = item->line.edit;
        for (size_t later = i + 1; later < lines->count; later++)
            stored[later].number += stored[later].link_id == stored[i].link_id;
    }
    return added.count > 0 ? store_history_add(task, added.items, added.count) : ST_OK;
}

enum status restore_days(struct task *task, struct change *change, void *restorings)
{
    const struct restorings *lines = restorings;
    bool *stored = arena_new(task->arena, bool, lines->count);
    struct link_number *days;
    size_t room = 0;

    TRY(find_links(task, lines, &days));
    for (size_t i = 0; i < lines->count; i++) {
        days[i].number = lines->items[i]->line.day_ms / DAY_MS;
        room += lines->items[i]->line.rollups.count;
    }
    TRY(store_days_exist(task, days, lines->count, stored));

    struct rollups added = { arena_new(task->arena, struct rollup, room), 0 };
    for (size_t i = 0; i < lines->count; i++) {
        struct rollups given = lines->items[i]->line.rollups;
        for (size_t k = 0; k < given.count && days[i].link_id != 0 && !stored[i]; k++) {
            given.items[k].link_id = days[i].link_id;
            given.items[k].day = days[i].number;
            added.items[added.count++] = given.items[k];
        }
    }
    return store_rollups_add(task, added);
}
