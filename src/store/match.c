#include "store/match.h"

#include "store/db/sql.h"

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

static struct sql_value between(struct text *condition, const char *before, struct slice text,
                                const char *after)
{
    return sql_bytes(text_format(condition->arena, "%s%.*s%s", before, SLICE_ARG(text), after));
}

static void add_word(struct text *condition, const struct match_word *word, const char *terms)
{
    sql_add(condition, " AND (LEFT(l.code, ?) = ?", sql_int((int64_t)word->code_start.len),
            sql_bytes(word->code_start));
    for (size_t i = 0; i < word->term_starts.count; i++) {
        sql_add(condition, i == 0 ? " OR LOCATE(?, " : " AND LOCATE(?, ",
                between(condition, "\n", word->term_starts.items[i], ""));
        text_printf(condition, "%s)", terms);
    }
    text_char(condition, ')');
}

static void add_state(struct text *condition, const struct match *match, int64_t now_ms)
{
    if (!match->has_state) {
        sql_add(condition, "NOT l.deleted");
        return;
    }
    sql_add(condition,
            "CASE WHEN l.deleted THEN ? WHEN l.disabled THEN ? WHEN l.expire_at <= ? THEN ?"
            " WHEN l.valid_from > ? THEN ? WHEN l.used_visits >= l.max_visits THEN ?"
            " ELSE ? END = ?",
            sql_int(LINK_DELETED), sql_int(LINK_DISABLED), sql_int(now_ms), sql_int(LINK_EXPIRED),
            sql_int(now_ms), sql_int(LINK_SCHEDULED), sql_int(LINK_EXHAUSTED), sql_int(LINK_ACTIVE),
            sql_int(match->state));
}

struct slice match_condition(const struct task *task, const struct match *match)
{
    struct text condition = text_in(task->arena);
    const char *terms =
        match->blind_to_protected
            ? "IF(l.password_hash = '', l.terms, SUBSTRING_INDEX(l.terms, x'0a0a', 1))"
            : "l.terms";

    add_state(&condition, match, task->now.unix_ms);
    for (size_t i = 0; i < match->word_count; i++)
        add_word(&condition, &match->words[i], terms);
    for (size_t i = 0; i < match->terms.count; i++)
        sql_add(&condition, " AND LOCATE(?, l.terms)",
                between(&condition, "\n", match->terms.items[i], "\n"));
    if (match->owner.len > 0)
        sql_add(&condition, " AND l.owner = ?", sql_bytes(match->owner));
    if (match->has_domain)
        sql_add(&condition, " AND l.domain = ?", sql_bytes(match->domain));
    if (match->host.len > 0)
        sql_add(&condition, " AND RIGHT(CONCAT('.', l.host), ?) = ?",
                sql_int((int64_t)match->host.len + 1), between(&condition, ".", match->host, ""));
    if (match->host.len > 0 && match->blind_to_protected)
        sql_add(&condition, " AND l.password_hash = ''");
    return text_slice(&condition);
}
