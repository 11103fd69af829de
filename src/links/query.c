#include "links/query.h"

#include "config/settings.h"
#include "links/short_url.h"
#include "links/terms.h"
#include "url/url.h"

bool search_is_filter(struct slice name)
{
    static const char *const names[] = { SEARCH_NAMES };

    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (slice_is(name, names[i]))
            return true;
    return false;
}

static void add_hint(struct query *query, struct index_hint hint)
{
    if (query->hint_count < HINTS_MAX)
        query->hints[query->hint_count++] = hint;
}

static void add_term_hint(struct query *query, struct slice term)
{
    add_hint(query, (struct index_hint){ .low = term, .is_exact = true });
}

static void add_time_hint(struct task *task, struct query *query, const char *marker,
                          int64_t from_ms, int64_t until_ms)
{
    add_hint(query, (struct index_hint){ .low = terms_timed(marker, from_ms, task->arena),
                                         .high = terms_timed(marker, until_ms, task->arena) });
}

static enum status read_state(struct task *task, struct slice name, struct query *query)
{
    const int64_t next_ms = task->now.unix_ms + 1;
    enum link_state state = 0;

    if (name.len == 0)
        return ST_OK;
    while (state < LINK_STATES && !slice_is(name, link_state_name(state)))
        state++;
    if (state == LINK_STATES)
        return error_set(task->error, ST_INVALID,
                         "must be active, scheduled, expired, exhausted, disabled or deleted");

    query->match.has_state = true;
    query->match.state = state;
    if (state == LINK_DELETED)
        add_term_hint(query, SLICE(TERM_DELETED));
    else if (state == LINK_DISABLED)
        add_term_hint(query, SLICE(TERM_DISABLED));
    else if (state == LINK_EXHAUSTED)
        add_term_hint(query, SLICE(TERM_MAX_VISITS));
    else if (state == LINK_EXPIRED)
        add_time_hint(task, query, TERM_EXPIRES, 0, next_ms);
    else if (state == LINK_SCHEDULED)
        add_time_hint(task, query, TERM_VALID_FROM, next_ms, TERM_TIME_MAX);
    return ST_OK;
}

static void read_tags(struct task *task, struct form filters, struct query *query)
{
    struct slices *terms = &query->match.terms;

    terms->items = arena_new(task->arena, struct slice, filters.count);
    for (size_t i = 0; i < filters.count; i++) {
        const struct slice tag = slice_trim(filters.fields[i].value);

        if (slice_is(filters.fields[i].name, SEARCH_TAG) && tag.len > 0) {
            terms->items[terms->count] = text_format(task->arena, TERM_TAG "%.*s", SLICE_ARG(tag));
            add_term_hint(query, terms->items[terms->count++]);
        }
    }
}

static enum status read_domain(struct task *task, struct slice host, struct query *query)
{
    struct match *match = &query->match;

    match->has_domain = host.len > 0;
    TRY(short_url_domain(task, host, &match->domain));
    if (match->domain.len > 0)
        add_term_hint(query,
                      text_format(task->arena, TERM_DOMAIN "%.*s", SLICE_ARG(match->domain)));
    return ST_OK;
}

static enum status read_host(struct task *task, struct slice raw, struct query *query)
{
    struct slice host;

    if (raw.len == 0)
        return ST_OK;
    TRY(url_parse_host(raw, task->arena, task->error, &host));
    query->match.host = host.len > 1 ? url_host_undotted(host) : host;

    const struct slices words = terms_words(host, task->arena);
    for (size_t i = 0; i < words.count; i++)
        add_term_hint(query, words.items[i]);
    return ST_OK;
}

static enum status read_owner(struct task *task, const struct caller *caller, struct slice owner,
                              struct query *query)
{
    const bool is_confined = caller->role == ROLE_AUTHOR;

    if (is_confined && owner.len > 0 && !slice_equal(owner, caller->owner))
        return error_set(task->error, ST_FORBIDDEN, "an author sees only its owner's links");
    query->match.owner = is_confined ? caller->owner : owner;
    return ST_OK;
}

/* People paste whole addresses: a short URL stands for its code, and a target for as many of its
 * words as are sure to be in the index. */
static struct match_word word_of(struct task *task, struct slice typed)
{
    struct link_key key = { .code = typed };

    short_url_key(task, typed, &key);
    struct match_word word = { .code_start = key.code };
    struct slice after_scheme = typed;
    slice_cut(&after_scheme, ':');
    word.term_starts = terms_words(
        text_decoded(task->arena, slice_starts(after_scheme, SLICE("//")) ? after_scheme : typed),
        task->arena);
    if (word.term_starts.count > TARGET_WORDS_MAX)
        word.term_starts.count = TARGET_WORDS_MAX;
    return word;
}

static void add_word(struct task *task, struct query *query, struct match_word word)
{
    query->match.words[query->match.word_count++] = word;
    if (word.term_starts.count == 0)
        add_hint(query, (struct index_hint){ .code_start = word.code_start });
    for (size_t i = 0; i < word.term_starts.count; i++) {
        const struct slice start = word.term_starts.items[i];
        const struct slice end = text_format(task->arena, "%.*s\xff", SLICE_ARG(start));

        add_hint(query, (struct index_hint){ start, end, .is_start = true, word.code_start });
    }
}

/* Punctuation that stands alone, as in "Report - 2040", counts only if there is nothing else. */
static void read_words(struct task *task, struct slice q, struct query *query)
{
    query->match.words = arena_new(task->arena, struct match_word, q.len);
    for (struct slice rest = q, typed; slice_next_item(&rest, ' ', &typed);) {
        const struct match_word word = word_of(task, typed);

        if (word.term_starts.count > 0)
            add_word(task, query, word);
    }
    if (query->match.word_count == 0 && q.len > 0)
        add_word(task, query, word_of(task, q));
}

static enum status check_value(struct slice value, struct error *error)
{
    if (value.len > QUERY_VALUE_MAX_BYTES)
        return error_set(error, ST_INVALID, "is longer than %d bytes", QUERY_VALUE_MAX_BYTES);
    if (!slice_is_printable(value))
        return error_set(error, ST_INVALID, "must be UTF-8 without control characters");
    return ST_OK;
}

static struct slice last_value(struct form filters, const char *name)
{
    while (filters.count > 0)
        if (slice_is(filters.fields[--filters.count].name, name))
            return slice_trim(filters.fields[filters.count].value);
    return SLICE("");
}

enum status query_read(struct task *task, const struct caller *caller, struct form filters,
                       struct query *out)
{
    struct query query = { .match.blind_to_protected = !caller_sees_protected(caller) };
    struct error *error = task->error;

    TRY(form_check_whole(filters, error));
    for (size_t i = 0; i < filters.count; i++)
        if (search_is_filter(filters.fields[i].name))
            TRY(error_blame(error, filters.fields[i].name.ptr,
                            check_value(slice_trim(filters.fields[i].value), error)));
    TRY(error_blame(error, "owner",
                    read_owner(task, caller, last_value(filters, "owner"), &query)));
    TRY(error_blame(error, "state", read_state(task, last_value(filters, "state"), &query)));
    TRY(error_blame(error, "domain", read_domain(task, last_value(filters, "domain"), &query)));
    read_tags(task, filters, &query);
    TRY(error_blame(error, "host", read_host(task, last_value(filters, "host"), &query)));
    read_words(task, last_value(filters, "q"), &query);
    *out = query;
    return ST_OK;
}
