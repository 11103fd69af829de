#include "store/rollups.h"

#include <stdlib.h>

static const char *const kind_names[ROLLUP_KINDS] = {
    "visits", "bots", "hour", "botHour", "referrer", "browser", "system", "device", "country",
};

const char *rollup_kind_name(enum rollup_kind kind)
{
    return kind_names[kind];
}

bool rollup_kind_parse(struct slice name, enum rollup_kind *out)
{
    for (enum rollup_kind kind = 0; kind < ROLLUP_KINDS; kind++) {
        if (slice_is(name, kind_names[kind])) {
            *out = kind;
            return true;
        }
    }
    return false;
}

bool rollup_is_valid(const struct rollup *rollup)
{
    const struct slice value = rollup->value;
    int64_t hour;

    if (rollup->day < 0 || rollup->day > ROLLUP_LAST_DAY || rollup->count < 0 ||
        rollup->count > ROLLUP_COUNT_MAX)
        return false;
    if (rollup->kind == ROLLUP_VISITS || rollup->kind == ROLLUP_BOTS)
        return value.len == 0;
    if (rollup->kind == ROLLUP_HOUR || rollup->kind == ROLLUP_BOT_HOUR)
        return value.len == 2 && slice_to_int(value, &hour) && hour >= 0 && hour < 24;
    return value.len <= ROLLUP_VALUE_MAX_BYTES && slice_is_printable(value);
}

static int by_key(const void *a, const void *b)
{
    const struct rollup *left = a;
    const struct rollup *right = b;

    if (left->link_id != right->link_id)
        return left->link_id < right->link_id ? -1 : 1;
    if (left->day != right->day)
        return left->day < right->day ? -1 : 1;
    if (left->kind != right->kind)
        return left->kind < right->kind ? -1 : 1;
    return slice_compare(left->value, right->value);
}

static int by_count(const void *a, const void *b)
{
    const struct rollup *left = a;
    const struct rollup *right = b;

    if (left->count != right->count)
        return left->count > right->count ? -1 : 1;
    return by_key(a, b);
}

void rollups_merge(struct rollups *rollups)
{
    struct rollup *items = rollups->items;
    size_t last = 0;

    if (rollups->count == 0)
        return;
    qsort(items, rollups->count, sizeof *items, by_key);
    for (size_t i = 1; i < rollups->count; i++) {
        if (by_key(&items[last], &items[i]) == 0)
            items[last].count += items[i].count;
        else
            items[++last] = items[i];
    }
    rollups->count = last + 1;
}

void rollups_keep_largest(struct rollups *rollups, size_t most)
{
    struct rollup other = { 0 };
    size_t kept = 0;

    if (rollups->count == 0)
        return;
    qsort(rollups->items, rollups->count, sizeof *rollups->items, by_count);
    for (size_t i = 0; i < rollups->count; i++) {
        struct rollup item = rollups->items[i];
        if (kept < most && !slice_equal(item.value, ROLLUP_OTHER))
            rollups->items[kept++] = item;
        else
            other = (struct rollup){ item.link_id, item.day, item.kind, ROLLUP_OTHER,
                                     other.count + item.count };
    }
    if (other.count > 0)
        rollups->items[kept++] = other;
    rollups->count = kept;
}

/* The first count of rest, which loses them. */
static struct rollups take(struct rollups *rest, size_t count)
{
    struct rollups taken = { rest->items, count };

    *rest = (struct rollups){ rest->items + count, rest->count - count };
    return taken;
}

struct rollups rollups_take_day(struct rollups *rest)
{
    size_t count = 1;

    while (count < rest->count && rest->items[count].link_id == rest->items->link_id &&
           rest->items[count].day == rest->items->day)
        count++;
    return take(rest, count);
}

struct rollups rollups_take_kind(struct rollups *rest, enum rollup_kind kind)
{
    size_t count = 0;

    while (count < rest->count && rest->items[count].kind == kind)
        count++;
    return count > 0 ? take(rest, count) : (struct rollups){ 0 };
}

int64_t rollups_take_count(struct rollups *rest, enum rollup_kind kind)
{
    struct rollups values = rollups_take_kind(rest, kind);

    return values.count > 0 ? values.items->count : 0;
}
