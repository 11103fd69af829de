#include "store/links.h"

#include "base/url.h"
#include "store/match.h"

enum { REUSE_CANDIDATES = 250, HOST_MAX_BYTES = 255 };

static const struct column {
    const char *name;
    enum { NUMBER, OPTIONAL, FLAG, BYTES } type;
    size_t offset;
} columns[] = {
    { "id", NUMBER, offsetof(struct link, id) },
    { "change_no", NUMBER, offsetof(struct link, change) },
    { "domain", BYTES, offsetof(struct link, key.domain) },
    { "code", BYTES, offsetof(struct link, key.code) },
    { "target", BYTES, offsetof(struct link, target) },
    { "title", BYTES, offsetof(struct link, title) },
    { "tags", BYTES, offsetof(struct link, tags) },
    { "owner", BYTES, offsetof(struct link, owner) },
    { "created_by", BYTES, offsetof(struct link, created_by) },
    { "password_hash", BYTES, offsetof(struct link, password_hash) },
    { "created_at", NUMBER, offsetof(struct link, created_ms) },
    { "updated_at", NUMBER, offsetof(struct link, updated_ms) },
    { "expire_at", OPTIONAL, offsetof(struct link, expire_ms) },
    { "valid_from", OPTIONAL, offsetof(struct link, valid_from_ms) },
    { "max_visits", OPTIONAL, offsetof(struct link, max_visits) },
    { "used_visits", NUMBER, offsetof(struct link, used_visits) },
    { "redirect_status", OPTIONAL, offsetof(struct link, redirect_status) },
    { "forward_query", FLAG, offsetof(struct link, forward_query) },
    { "disabled", FLAG, offsetof(struct link, disabled) },
    { "banned", FLAG, offsetof(struct link, banned) },
    { "deleted", FLAG, offsetof(struct link, deleted) },
    { "freed", FLAG, offsetof(struct link, freed) },
    { "edited", FLAG, offsetof(struct link, edited) },
    { "request_key", OPTIONAL, offsetof(struct link, request_key) },
    { "request_digest", OPTIONAL, offsetof(struct link, request_digest) },
    { "terms", BYTES, offsetof(struct link, terms) },
};

enum { COLUMNS = COUNT_OF(columns) };

void link_move_to(struct arena *arena, struct link *link)
{
    for (const struct column *column = columns; column < columns + COLUMNS; column++) {
        void *field = (char *)link + column->offset;
        if (column->type == BYTES)
            *(struct slice *)field = arena_copy(arena, *(struct slice *)field);
    }
}

bool link_key_equal(struct link_key a, struct link_key b)
{
    return slice_equal(a.code, b.code) && slice_equal(a.domain, b.domain);
}

enum link_state link_state(const struct link *link, int64_t unix_ms)
{
    if (link->deleted)
        return LINK_DELETED;
    if (link->disabled)
        return LINK_DISABLED;
    if (link->expire_ms != 0 && unix_ms >= link->expire_ms)
        return LINK_EXPIRED;
    if (unix_ms < link->valid_from_ms)
        return LINK_SCHEDULED;
    return link->max_visits != 0 && link->used_visits >= link->max_visits ? LINK_EXHAUSTED
                                                                          : LINK_ACTIVE;
}

const char *link_state_name(enum link_state state)
{
    static const char *const names[LINK_STATES] = {
        [LINK_DELETED] = "deleted",     [LINK_DISABLED] = "disabled",   [LINK_EXPIRED] = "expired",
        [LINK_SCHEDULED] = "scheduled", [LINK_EXHAUSTED] = "exhausted", [LINK_ACTIVE] = "active",
    };

    return names[state];
}

static void read_row(const struct task *task, struct link *link)
{
    for (unsigned i = 0; i < COLUMNS; i++) {
        void *field = (char *)link + columns[i].offset;
        if (columns[i].type == BYTES)
            *(struct slice *)field = db_copy(task, i);
        else if (columns[i].type == FLAG)
            *(bool *)field = db_int(task, i) != 0;
        else
            *(int64_t *)field = db_int(task, i);
    }
    link->visits = db_int(task, COLUMNS);
    link->bot_visits = db_int(task, COLUMNS + 1);
}

static struct sql_value value_of(const struct link *link, const struct column *column)
{
    const void *field = (const char *)link + column->offset;

    if (column->type == BYTES)
        return sql_bytes(*(const struct slice *)field);
    if (column->type == FLAG)
        return sql_int(*(const bool *)field);
    return (column->type == OPTIONAL ? sql_optional : sql_int)(*(const int64_t *)field);
}

/* Two columns are derived from the target, for searches. */
static struct sql_value hash_of(struct slice target)
{
    return sql_int((uint32_t)hash_digest(target).low);
}

struct slice link_host_tail(struct slice host)
{
    host = url_host_undotted(host);
    return slice_skip(host, host.len > HOST_MAX_BYTES ? host.len - HOST_MAX_BYTES : 0);
}

static struct sql_value host_of(struct slice target)
{
    return sql_bytes(link_host_tail(url_host_of(target)));
}

static void add_names(struct text *statement, const char *prefix)
{
    for (const struct column *column = columns; column < columns + COLUMNS; column++) {
        text_str(statement, prefix);
        text_str(statement, column->name);
        text_char(statement, ',');
    }
}

enum status store_links_where(struct task *task, struct slice condition, struct links *out)
{
    struct text statement = text_in(task->arena);

    sql_add(&statement, "SELECT ");
    add_names(&statement, "l.");
    sql_add(&statement, " v.visits, v.bot_visits"
                        " FROM links l LEFT JOIN link_visits v ON v.link_id = l.id WHERE ");
    text_add(&statement, condition);
    TRY(db_run(task, text_slice(&statement)));

    *out = (struct links){ .items = arena_new(task->arena, struct link, db_row_count(task)) };
    while (db_next(task))
        read_row(task, &out->items[out->count++]);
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

static enum status select_in(struct task *task, const char *pattern, struct text *list,
                             struct links *out)
{
    *out = (struct links){ 0 };
    return list->len > 0 ? store_links_where(task, sql(task->arena, pattern, sql_list(list)), out)
                         : ST_OK;
}

enum status store_links_by_key(struct task *task, const struct link_key *keys, size_t count,
                               struct links *out)
{
    struct text codes = text_in(task->arena);

    /* A list of codes is planned far faster than a list of pairs. */
    for (size_t i = 0; i < count; i++)
        sql_list_add(&codes, sql_bytes(keys[i].code));
    TRY(select_in(task, "l.code IN ?", &codes, out));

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

static enum status select_among(struct task *task, const char *pattern, const int64_t *numbers,
                                size_t count, struct links *out)
{
    struct text list = text_in(task->arena);

    for (size_t i = 0; i < count; i++)
        sql_list_add(&list, sql_int(numbers[i]));
    return select_in(task, pattern, &list, out);
}

enum status store_links_by_id(struct task *task, const int64_t *ids, size_t count,
                              struct links *out)
{
    return select_among(task, "l.id IN ?", ids, count, out);
}

enum status store_links_by_request(struct task *task, const int64_t *request_keys, size_t count,
                                   struct links *out)
{
    return select_among(task, "l.request_key IN ?", request_keys, count, out);
}

/* CONCAT keeps the optimizer from the owner's index, whose rows it would have to sort. */
enum status store_link_find_like(struct task *task, const struct link *like, struct links *out)
{
    const struct match active = { .has_state = true, .state = LINK_ACTIVE };
    struct text condition = text_in(task->arena);

    text_add(&condition, match_condition(task, &active));
    if (like->key.code.len > 0)
        sql_add(&condition, " AND l.code = ?", sql_bytes(like->key.code));
    sql_add(&condition,
            " AND l.target_hash = ? AND l.target = ? AND CONCAT(l.owner) = ? AND l.domain = ?"
            " AND l.max_visits <=> ? AND l.expire_at <=> ? AND l.valid_from <=> ?"
            " AND l.password_hash = '' ORDER BY l.id DESC LIMIT 1 ROWS EXAMINED ?",
            hash_of(like->target), sql_bytes(like->target), sql_bytes(like->owner),
            sql_bytes(like->key.domain), sql_optional(like->max_visits),
            sql_optional(like->expire_ms), sql_optional(like->valid_from_ms),
            sql_int(REUSE_CANDIDATES));
    return store_links_where(task, text_slice(&condition), out);
}

enum status store_links_after(struct task *task, int64_t after_id, size_t limit, struct links *out)
{
    return store_links_where(task,
                             sql(task->arena, "l.id > ? ORDER BY l.id LIMIT ?", sql_int(after_id),
                                 sql_int((int64_t)limit)),
                             out);
}

enum status store_link_resolve(struct task *task, struct link_key key, struct counter *counter,
                               struct link *out)
{
    TRY(db_query(task,
                 "SELECT " COUNTER_COLUMNS ", l.id, l.target, l.password_hash, l.expire_at,"
                 " l.valid_from, l.max_visits, l.redirect_status, l.forward_query, l.disabled,"
                 " l.deleted FROM counter c LEFT JOIN links l ON l.code = ? AND l.domain = ?"
                 " WHERE c.id = 1",
                 sql_bytes(key.code), sql_bytes(key.domain)));
    TRY(store_counter_next(task, counter));
    *out = (struct link){
        .key = key,
        .id = db_int(task, 3),
        .target = db_copy(task, 4),
        .password_hash = db_copy(task, 5),
        .expire_ms = db_int(task, 6),
        .valid_from_ms = db_int(task, 7),
        .max_visits = db_int(task, 8),
        .redirect_status = db_int(task, 9),
        .forward_query = db_int(task, 10) != 0,
        .disabled = db_int(task, 11) != 0,
        .deleted = db_int(task, 12) != 0,
    };
    return ST_OK;
}

enum status store_links_insert(struct task *task, struct link *const *links, size_t count)
{
    struct text head = text_in(task->arena);

    sql_add(&head, "INSERT INTO links (");
    add_names(&head, "");
    sql_add(&head, "target_hash,host)");

    struct sql_rows rows = sql_rows_new(task->arena, text_slice(&head), COLUMNS + 2, count);
    for (struct sql_value *value = rows.values; rows.count < count; rows.count++) {
        const struct link *link = links[rows.count];
        for (const struct column *column = columns; column < columns + COLUMNS; column++)
            *value++ = value_of(link, column);
        *value++ = hash_of(link->target);
        *value++ = host_of(link->target);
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
    for (const struct column *column = columns; column < columns + COLUMNS; column++) {
        if (column->offset == offsetof(struct link, used_visits))
            continue;
        text_str(&statement, column->name);
        sql_add(&statement, " = ?, ", value_of(link, column));
    }
    sql_add(&statement, "target_hash = ?, host = ? WHERE id = ?", hash_of(link->target),
            host_of(link->target), sql_int(old_id));
    return db_run(task, text_slice(&statement));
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

enum status store_stamps(struct task *task, enum stamp_order order, int64_t after, size_t limit)
{
    return db_query(task,
                    order == STAMPS_BY_ID
                        ? "SELECT id, change_no, domain, code, edited FROM links"
                          " WHERE id > ? ORDER BY id LIMIT ?"
                        : "SELECT id, change_no, domain, code, edited FROM links"
                          " FORCE INDEX (by_change) WHERE change_no > ? ORDER BY change_no LIMIT ?",
                    sql_int(after), sql_int((int64_t)limit));
}

bool store_next_stamp(struct task *task, struct link_stamp *out)
{
    if (!db_next(task))
        return false;
    *out = (struct link_stamp){
        .id = db_int(task, 0),
        .change = db_int(task, 1),
        .key = { .domain = db_bytes(task, 2), .code = db_bytes(task, 3) },
        .edited = db_int(task, 4) != 0,
    };
    return true;
}

enum status store_links_exceed(struct task *task, int64_t count, bool *out)
{
    TRY(db_query(task, "SELECT 1 FROM links FORCE INDEX (by_change) LIMIT 1 OFFSET ?",
                 sql_int(count)));
    *out = db_row_count(task) > 0;
    return ST_OK;
}
