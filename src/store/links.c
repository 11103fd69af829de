#include "store/links.h"

#include <stdlib.h>

#include "base/spelling.h"

enum { REUSE_CANDIDATES = 250 };

void link_move_to(struct arena *arena, struct link *link)
{
    FOR_LINK_FIELDS (field, ALL_FIELDS)
        if (field->column && field_is_text(field))
            *(struct slice *)field_in(link, field) = arena_copy(arena, field_text(link, field));
}

static int compare_ids(const void *left, const void *right)
{
    const struct link *a = left, *b = right;

    return (a->id > b->id) - (a->id < b->id);
}

void links_sort_by_id(struct links links)
{
    if (links.count > 1)
        qsort(links.items, links.count, sizeof *links.items, compare_ids);
}

const struct link *links_find_id(struct links links, int64_t id)
{
    if (links.count == 0)
        return NULL;
    return bsearch(&(struct link){ .id = id }, links.items, links.count, sizeof *links.items,
                   compare_ids);
}

const struct link *links_find_key(struct links links, struct link_key key)
{
    for (size_t i = 0; i < links.count; i++)
        if (link_key_equal(links.items[i].key, key))
            return &links.items[i];
    return NULL;
}

bool link_key_equal(struct link_key a, struct link_key b)
{
    return slice_equal(a.code, b.code) && slice_equal(a.domain, b.domain);
}

/* Adds the columns of the fields that have those traits, each after a comma. */
static void add_columns(struct text *statement, unsigned traits)
{
    FOR_LINK_FIELDS (field, traits) {
        if (field->column) {
            text_str(statement, field->traits & JOINED ? "," : ",l.");
            text_str(statement, field->column);
        }
    }
}

/* Reads them, from that column of the row on. */
static void read_columns(const struct task *task, unsigned traits, unsigned column,
                         struct link *link)
{
    FOR_LINK_FIELDS (field, traits) {
        if (!field->column)
            continue;
        if (field_is_text(field))
            *(struct slice *)field_in(link, field) = db_copy(task, column++);
        else if (field->kind == KIND_FLAG)
            *(bool *)field_in(link, field) = db_int(task, column++) != 0;
        else
            *(int64_t *)field_in(link, field) = db_int(task, column++);
    }
}

static bool is_written(const struct field *field)
{
    return field->column && !(field->traits & JOINED);
}

static struct sql_value value_of(const struct link *link, const struct field *field)
{
    if (field->traits & NULLABLE && !field_is_set(link, field))
        return (struct sql_value){ .kind = SQL_NULL };
    return field_is_text(field) ? sql_bytes(field_text(link, field))
                                : sql_int(field_number(link, field));
}

/* For the column by which links are found for reuse. */
static struct sql_value hash_of(struct slice target)
{
    return sql_int((uint32_t)hash_digest(target).low);
}

int64_t link_fold_hash(struct link_key key, struct arena *arena)
{
    struct text name = text_in(arena);

    text_add(&name, key.domain);
    text_char(&name, '/');
    text_add(&name, spelling_of(key.code, SPELLING_FOLDED, arena));
    return (uint32_t)hash_digest(text_slice(&name)).low;
}

enum status store_links_select(struct task *task, unsigned traits, struct slice rest,
                               struct links *out)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement, "SELECT 0");
    add_columns(&statement, traits);
    sql_add(&statement, " FROM links l ");
    if (traits == ALL_FIELDS)
        sql_add(&statement, "LEFT JOIN link_visits v ON v.link_id = l.id"
                            " LEFT JOIN link_checks k ON k.link_id = l.id ");
    text_add(&statement, rest);
    TRY(db_run(task, text_slice(&statement)));

    *out = (struct links){ .items = arena_new(task->arena, struct link, db_row_count(task)) };
    while (db_next(task))
        read_columns(task, traits, 1, &out->items[out->count++]);
    return ST_OK;
}

enum status store_link_get(struct task *task, struct link_key key, struct link *out)
{
    struct links found;

    TRY(store_links_by_key(task, &key, 1, &found));
    if (found.count == 0)
        return error_set(task->error, ST_NOT_FOUND, "there is no such link");
    *out = found.items[0];
    return ST_OK;
}

enum status store_link_follow(struct task *task, struct link_key key, struct link *out)
{
    TRY(store_link_get(task, key, out));
    for (int hops = 0; link_is_further_code(out) && hops < FURTHER_HOPS_MAX; hops++)
        TRY(store_link_get(task, (struct link_key){ key.domain, out->main_code }, out));
    return ST_OK;
}

static enum status select_in(struct task *task, unsigned traits, const char *pattern,
                             struct text *list, struct links *out)
{
    *out = (struct links){ 0 };
    if (list->len == 0)
        return ST_OK;
    return store_links_select(task, traits, sql(task->arena, pattern, sql_list(list)), out);
}

enum status store_links_by_key(struct task *task, const struct link_key *keys, size_t count,
                               struct links *out)
{
    struct text codes = text_in(task->arena);

    /* A list of codes is planned far faster than a list of pairs. */
    for (size_t i = 0; i < count; i++)
        sql_list_add(&codes, sql_bytes(keys[i].code));
    TRY(select_in(task, ALL_FIELDS, "WHERE l.code IN ?", &codes, out));

    size_t kept = 0;
    for (size_t row = 0; row < out->count; row++) {
        size_t i = 0;
        while (i < count && !link_key_equal(keys[i], out->items[row].key))
            i++;
        if (i < count)
            out->items[kept++] = out->items[row];
    }
    out->count = kept;
    return ST_OK;
}

static enum status select_among(struct task *task, unsigned traits, const char *pattern,
                                const int64_t *numbers, size_t count, struct links *out)
{
    struct text list = text_in(task->arena);

    for (size_t i = 0; i < count; i++)
        sql_list_add(&list, sql_int(numbers[i]));
    return select_in(task, traits, pattern, &list, out);
}

enum status store_links_by_id(struct task *task, unsigned traits, const int64_t *ids, size_t count,
                              struct links *out)
{
    return select_among(task, traits, "WHERE l.id IN ?", ids, count, out);
}

enum status store_links_by_request(struct task *task, const int64_t *request_keys, size_t count,
                                   struct links *out)
{
    return select_among(task, ALL_FIELDS, "WHERE l.request_key IN ?", request_keys, count, out);
}

/* CONCAT keeps the optimizer from the owner's index, whose rows it would have to sort. */
enum status store_link_find_like(struct task *task, const struct link *like, struct links *out)
{
    struct text rest = text_in(task->arena);

    sql_add(&rest, "WHERE NOT l.deleted AND NOT l.disabled AND l.password_hash = ''"
                   " AND (l.used_visits >= l.max_visits) IS NOT TRUE");
    if (like->key.code.len > 0)
        sql_add(&rest, " AND l.code = ?", sql_bytes(like->key.code));
    sql_add(&rest,
            " AND l.target_hash = ? AND l.target = ? AND CONCAT(l.owner) = ? AND l.domain = ?"
            " AND l.max_visits <=> ? AND l.expire_at <=> ? AND l.valid_from <=> ?"
            " AND l.rules = ? AND l.forward_path = ? AND l.confirm = ? AND l.access = ?"
            " ORDER BY l.id DESC LIMIT 1 ROWS EXAMINED ?",
            hash_of(like->target), sql_bytes(like->target), sql_bytes(like->owner),
            sql_bytes(like->key.domain), sql_optional(like->max_visits),
            sql_optional(like->expire_ms), sql_optional(like->valid_from_ms),
            sql_bytes(like->rules), sql_int(like->forward_path), sql_int(like->confirm),
            sql_bytes(like->access), sql_int(REUSE_CANDIDATES));
    return store_links_select(task, ALL_FIELDS, text_slice(&rest), out);
}

enum status store_links_after(struct task *task, unsigned traits, int64_t after_id, size_t limit,
                              struct links *out)
{
    return store_links_select(task, traits,
                              sql(task->arena, "WHERE l.id > ? ORDER BY l.id LIMIT ?",
                                  sql_int(after_id), sql_int((int64_t)limit)),
                              out);
}

enum status store_links_in_order(struct task *task, const int64_t *ids, size_t count,
                                 struct links *out)
{
    struct links found;

    TRY(store_links_by_id(task, ALL_FIELDS, ids, count, &found));
    links_sort_by_id(found);
    *out = (struct links){ 0 };
    for (size_t i = 0; i < count; i++) {
        const struct link *link = links_find_id(found, ids[i]);

        if (link)
            *arena_append(task->arena, out) = *link;
    }
    return ST_OK;
}

enum status store_link_find_below(struct task *task, struct slice segment, struct links *out)
{
    const struct slice pattern = text_format(task->arena, "%.*s/%%", SLICE_ARG(segment));

    return store_links_select(task, FOR_CACHES,
                              sql(task->arena,
                                  "FORCE INDEX (by_code) WHERE (l.code = ? OR l.code LIKE ?)"
                                  " AND (NOT l.deleted OR l.main_code <> '') LIMIT 1",
                                  sql_bytes(segment), sql_bytes(pattern)),
                              out);
}

/* The links that are skipped are not read whole, nor joined with their visits. */
enum status store_links_by_age(struct task *task, struct slice owner, bool oldest_first,
                               int64_t skip, int64_t limit, struct links *out)
{
    const char *order =
        oldest_first ? " ORDER BY l.created_at, l.id" : " ORDER BY l.created_at DESC, l.id DESC";
    struct text rest = text_in(task->arena);

    sql_add(&rest, "JOIN (SELECT l.id FROM links l WHERE NOT l.deleted");
    if (owner.len > 0)
        sql_add(&rest, " AND l.owner = ?", sql_bytes(owner));
    text_str(&rest, order);
    sql_add(&rest, " LIMIT ? OFFSET ?) page ON page.id = l.id", sql_int(limit), sql_int(skip));
    text_str(&rest, order);
    return store_links_select(task, ALL_FIELDS, text_slice(&rest), out);
}

enum status store_link_resolve(struct task *task, struct link_key key, struct counter *counter,
                               struct link *out)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement, "SELECT " COUNTER_COLUMNS);
    add_columns(&statement, FOR_REDIRECT);
    sql_add(&statement,
            " FROM counter c LEFT JOIN links l ON l.code = ? AND l.domain = ? WHERE c.id = 1",
            sql_bytes(key.code), sql_bytes(key.domain));
    TRY(db_run(task, text_slice(&statement)));
    TRY(store_counter_next(task, counter));
    *out = (struct link){ .key = key };
    read_columns(task, FOR_REDIRECT, COUNTER_COLUMN_COUNT, out);
    return ST_OK;
}

/* Whether an INSERT must name the column. Every other has 0, NULL or no text for its default, and
 * MariaDB takes longer to parse a value than to store it. */
static bool is_needed(const struct field *field, struct link *const *links, size_t count)
{
    bool is_set = field == &link_fields[FIELD_URL] ||
                  (field->kind == KIND_TIME && !(field->traits & NULLABLE));

    for (size_t i = 0; i < count && !is_set; i++)
        is_set = field_is_set(links[i], field);
    return is_set;
}

enum status store_links_insert(struct task *task, struct link *const *links, size_t count)
{
    const struct field *fields[FIELD_COUNT];
    struct text head = text_in(task->arena);
    size_t field_count = 0;

    sql_add(&head, "INSERT INTO links (target_hash,fold_hash");
    FOR_LINK_FIELDS (field, ALL_FIELDS) {
        if (is_written(field) && is_needed(field, links, count)) {
            text_char(&head, ',');
            text_str(&head, field->column);
            fields[field_count++] = field;
        }
    }
    text_char(&head, ')');

    struct sql_rows rows = sql_rows_new(task->arena, text_slice(&head), 2 + field_count, count);
    for (struct sql_value *value = rows.values; rows.count < count; rows.count++) {
        *value++ = hash_of(links[rows.count]->target);
        *value++ = sql_int(link_fold_hash(links[rows.count]->key, task->arena));
        for (size_t i = 0; i < field_count; i++)
            *value++ = value_of(links[rows.count], fields[i]);
    }
    return db_insert(task, rows);
}

enum status store_link_replace(struct task *task, int64_t old_id, const struct link *link)
{
    struct text statement = text_in(task->arena);

    /* This comes first, since each assignment sees those before it. */
    sql_add(&statement,
            "UPDATE links SET used_visits = IF(max_visits IS NULL OR id <> ?, ?, used_visits), ",
            sql_int(link->id), sql_int(link->used_visits));
    FOR_LINK_FIELDS (field, ALL_FIELDS) {
        if (is_written(field) && field != &link_fields[FIELD_USED_VISITS]) {
            text_str(&statement, field->column);
            sql_add(&statement, " = ?, ", value_of(link, field));
        }
    }
    sql_add(&statement, "target_hash = ?, fold_hash = ? WHERE id = ?", hash_of(link->target),
            sql_int(link_fold_hash(link->key, task->arena)), sql_int(old_id));
    return db_run(task, text_slice(&statement));
}

enum status store_link_vacate(struct task *task, struct link_key key)
{
    return db_query(task, "UPDATE links SET code = '' WHERE code = ? AND domain = ?",
                    sql_bytes(key.code), sql_bytes(key.domain));
}

enum status store_link_use_visit(struct task *task, int64_t id)
{
    TRY(db_query(task,
                 "UPDATE links SET used_visits = used_visits + (max_visits IS NOT NULL)"
                 " WHERE id = ? AND (max_visits IS NULL OR used_visits < max_visits)",
                 sql_int(id)));
    return db_row_count(task) == 1 ? ST_OK
                                   : error_set(task->error, ST_NOT_FOUND, "no visit is left");
}

enum status store_link_add_used(struct task *task, int64_t id, int64_t visits)
{
    return db_query(task,
                    "UPDATE links SET used_visits = GREATEST(used_visits + ?, 0) WHERE id = ?",
                    sql_int(visits), sql_int(id));
}

enum status store_links_exceed(struct task *task, int64_t count, bool *out)
{
    TRY(db_query(task, "SELECT 1 FROM links FORCE INDEX (by_change) LIMIT 1 OFFSET ?",
                 sql_int(count)));
    *out = db_row_count(task) > 0;
    return ST_OK;
}
