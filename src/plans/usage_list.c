#include "plans/usage_list.h"

#include <inttypes.h>
#include <sys/param.h>

#include "base/number.h"
#include "base/rfc3339.h"
#include "base/time_zone.h"
#include "plans/key_names.h"

enum { PAGE_DEFAULT = 100, PAGE_MAX = 1000, ROWS_PER_PART = 2000 };

/* Leaves *day alone if the field is empty. */
static enum status read_day(struct task *task, struct form form, const char *name, int64_t *day)
{
    const struct slice text = slice_trim_typed(form_value(form, name));
    int64_t unix_ms;

    if (text.len == 0)
        return ST_OK;
    if (rfc3339_parse(text_format(task->arena, "%.*sT00:00:00Z", SLICE_BRIEF(text)), task->error,
                      &unix_ms) != ST_OK)
        return error_in(task->error, name, ST_INVALID,
                        "must be a day of the calendar, such as 2040-06-01");
    *day = unix_ms / DAY_MS;
    return ST_OK;
}

static enum status read_days(struct task *task, struct form form, struct usage_query *query)
{
    const bool has_end = form_value(form, "to").len > 0;

    query->last_day = INT32_MAX;
    TRY(read_day(task, form, "to", &query->last_day));
    query->first_day =
        time_zone_first_of_month(has_end ? query->last_day : task->now.unix_ms / DAY_MS);
    TRY(read_day(task, form, "from", &query->first_day));
    return query->first_day <= query->last_day
               ? ST_OK
               : error_in(task->error, "from", ST_INVALID, "must not lie after to");
}

enum status usage_list_read(struct task *task, struct form form, bool is_whole,
                            struct usage_list *out)
{
    struct slice cursor = form_value(form, "cursor");
    const struct slice limit = form_value(form, "limit");

    *out = (struct usage_list){ .query.plan = form_value(form, "plan"),
                                .limit = is_whole ? ROWS_PER_PART : PAGE_DEFAULT };
    if (is_whole && cursor.len + limit.len > 0)
        return error_in(task->error, limit.len > 0 ? "limit" : "cursor", ST_INVALID,
                        "does not go with CSV, which has every row");
    TRY(number_read("limit", limit, 1, PAGE_MAX, task->error, &out->limit));
    TRY(client_filter_read(task, form, &out->query.filter));
    TRY(read_days(task, form, &out->query));
    if (cursor.len > 0 && !slice_to_int(slice_cut(&cursor, '_'), &out->query.first_day))
        return error_bad_cursor(task->error);
    return client_from_cursor(task, cursor, &out->query.after);
}

enum status usage_list_next(struct task *task, struct usage_list *list, struct usages *out)
{
    TRY(store_usage_list(task, &list->query, (size_t)list->limit + 1, out));
    list->has_ended = out->count <= (size_t)list->limit;
    if (list->has_ended)
        return ST_OK;

    const struct usage *last = &out->items[--out->count - 1];
    list->query.first_day = last->day;
    list->query.after = (struct slice){ list->after, MIN(last->client.len, sizeof list->after) };
    memcpy(list->after, last->client.ptr, list->query.after.len);
    return ST_OK;
}

static void write_row(const struct usage *row, json_object *item)
{
    json_add_str(item, "day", rfc3339_format_day(row->day).text);
    json_add_text(item, "kind", row->kind);
    json_add_text(item, "rule", row->rule);
    json_add_optional_text(item, "key", row->shown_key);
    json_add_optional_text(item, "label", row->label);
    json_add_optional_text(item, "plan", row->plan);
    json_add_int(item, "used", row->used);
}

enum status usage_list_write(struct task *task, struct usage_list *list, json_object *page)
{
    json_object *items = json_add_array(page, "items");
    struct usages rows;

    TRY(usage_list_next(task, list, &rows));
    for (size_t i = 0; i < rows.count; i++)
        write_row(&rows.items[i], json_add_object(items, NULL));
    key_names_add(task, page);
    json_add_optional_text(page, "next",
                           list->has_ended
                               ? SLICE("")
                               : text_format(task->arena, "%" PRId64 "_%s", list->query.first_day,
                                             client_to_cursor(list->query.after, task->arena).ptr));
    return ST_OK;
}
