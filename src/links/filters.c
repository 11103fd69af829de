#include "links/filters.h"

#include <sys/param.h>

#include "config/settings.h"
#include "links/code.h"
#include "links/pasted.h"
#include "links/reach.h"
#include "links/short_url.h"
#include "url/url.h"

bool search_is_filter(struct slice name)
{
    static const char *const names[] = { SEARCH_NAMES, NULL };

    return slice_is_among(name, names);
}

static void require(struct task *task, struct query *query, struct term_range range)
{
    query_add(query, (struct clause){ .ranges = { range } }, task->arena);
}

static void exclude(struct task *task, struct query *query, struct term_range range)
{
    query_add(query, (struct clause){ .ranges = { range }, .is_negated = true }, task->arena);
}

static enum status read_state(struct task *task, struct slice name, struct query *query)
{
    enum link_state state = 0;

    if (name.len == 0) {
        exclude(task, query, term_range_exact(TERM_DELETED, SLICE(""), task->arena));
        return ST_OK;
    }
    while (state < LINK_STATES && !slice_is(name, link_state_name(state)))
        state++;
    if (state == LINK_STATES)
        return error_set(task->error, ST_INVALID,
                         "must be active, scheduled, expired, exhausted, disabled or deleted");
    query_add_state(query, state, task->now.unix_ms, task->arena);
    return ST_OK;
}

static enum status read_health(struct task *task, struct slice name, struct query *query)
{
    if (slice_is(name, HEALTH_OK) || slice_is(name, HEALTH_BROKEN))
        require(task, query, term_range_exact(TERM_HEALTH, name, task->arena));
    else if (slice_is(name, "unknown"))
        exclude(task, query, term_range_starting(TERM_HEALTH, SLICE(""), task->arena));
    else if (name.len > 0)
        return error_set(task->error, ST_INVALID, "must be ok, broken or unknown");
    return ST_OK;
}

static void require_domain(struct task *task, struct query *query, struct slice domain)
{
    if (domain.len > 0)
        require(task, query, term_range_exact(TERM_DOMAIN, domain, task->arena));
    else
        exclude(task, query, term_range_starting(TERM_DOMAIN, SLICE(""), task->arena));
}

static enum status read_domain(struct task *task, struct slice host, struct query *query)
{
    struct slice domain;

    TRY(short_url_domain(task, host, &domain));
    if (host.len > 0)
        require_domain(task, query, domain);
    return ST_OK;
}

static enum status read_host(struct task *task, struct slice raw, struct query *query)
{
    struct slice host;

    if (raw.len == 0)
        return ST_OK;
    TRY(url_parse_host(raw, task->arena, task->error, &host));
    host = terms_host(url_host_undotted(host), task->arena);
    require(task, query, term_range_starting(TERM_HOST, host, task->arena));
    return ST_OK;
}

/* People paste whole addresses: a target stands for as many of its words as are sure to be in the
 * index. */
static struct slices words_of(struct task *task, struct slice typed)
{
    struct slice after_scheme = typed;

    slice_cut(&after_scheme, ':');
    struct slices words = terms_words(
        text_decoded(task->arena, slice_starts(after_scheme, SLICE("//")) ? after_scheme : typed),
        task->arena);
    words.count = MIN(words.count, TARGET_WORDS_MAX);
    return words;
}

static struct term_range codes_starting(struct task *task, struct slice typed)
{
    if (typed.len > CODE_MAX_BYTES)
        return (struct term_range){ 0 };
    return term_range_starting(TERM_CODE, typed, task->arena);
}

static void require_words(struct task *task, struct query *query, struct slice typed)
{
    const struct slices words = words_of(task, typed);
    struct clause clause = { .ranges = { codes_starting(task, typed) } };

    for (size_t i = 0; i < words.count; i++) {
        clause.ranges[1] = term_range_starting("", words.items[i], task->arena);
        query_add(query, clause, task->arena);
    }
}

static enum status require_link(struct task *task, struct query *query, struct link_key pasted)
{
    TRY(pasted_settle_code(task, &pasted));
    require_domain(task, query, pasted.domain);
    require(task, query,
            slice_is_printable(pasted.code) && pasted.code.len <= CODE_MAX_BYTES
                ? term_range_exact(TERM_CODE, pasted.code, task->arena)
                : (struct term_range){ 0 });
    return ST_OK;
}

/* Punctuation that stands alone, as in "Report - 2040", counts only if there is nothing else. */
static enum status read_words(struct task *task, struct slice q, struct query *query)
{
    const struct clause *without_words = query->clauses;

    for (struct slice rest = q, typed; slice_next_item(&rest, ' ', &typed);) {
        struct link_key pasted;

        if (short_url_key(task, typed, &pasted))
            TRY(require_link(task, query, pasted));
        else
            require_words(task, query, typed);
    }
    if (query->clauses == without_words && q.len > 0)
        require(task, query, codes_starting(task, q));
    return ST_OK;
}

/* Each word costs a search something, and an address counts for only a few. */
static bool is_one_address(struct slice value)
{
    return !slice_has(value, ' ') && (slice_has(value, ':') || slice_has(value, '/'));
}

enum status filters_check_value(const char *name, struct slice value, struct error *error)
{
    const int most =
        strcmp(name, "q") == 0 && is_one_address(value) ? URL_MAX_BYTES : QUERY_VALUE_MAX_BYTES;

    if (value.len > (size_t)most)
        return error_in(error, name, ST_INVALID, "is longer than %d bytes", most);
    if (!slice_is_printable(value))
        return error_in(error, name, ST_INVALID, "must be UTF-8 without control characters");
    return ST_OK;
}

static struct slice last_value(struct form filters, const char *name)
{
    while (filters.count > 0)
        if (slice_is(filters.fields[--filters.count].name, name))
            return slice_trim(filters.fields[filters.count].value);
    return SLICE("");
}

static enum status read_owner(struct task *task, const struct caller *caller, struct slice owner,
                              struct slice *out)
{
    const bool is_confined = caller->role == ROLE_AUTHOR && caller->teams.len == 0;

    if (is_confined && owner.len > 0 && !slice_equal(owner, caller->owner))
        return error_set(task->error, ST_FORBIDDEN, "an author sees only its owner's links");
    *out = is_confined ? caller->owner : owner;
    return ST_OK;
}

enum status filters_read_scope(struct task *task, const struct caller *caller, struct form filters,
                               struct link_scope *out)
{
    struct error *error = task->error;

    TRY(form_check_whole(filters, error));
    *out = (struct link_scope){ .tags.items = arena_new(task->arena, struct slice, filters.count) };
    for (size_t i = 0; i < filters.count; i++) {
        const struct slice name = filters.fields[i].name;
        const struct slice value = slice_trim(filters.fields[i].value);

        if (search_is_filter(name))
            TRY(filters_check_value(name.ptr, value, error));
        if (slice_is(name, SEARCH_TAG) && value.len > 0)
            out->tags.items[out->tags.count++] = value;
    }
    out->team = last_value(filters, "team");
    return error_blame(error, "owner",
                       read_owner(task, caller, last_value(filters, "owner"), &out->owner));
}

/* The clauses that cost most, and rule out least, are added first and so tried last. */
enum status filters_read(struct task *task, const struct caller *caller, struct form filters,
                         struct query *out)
{
    struct error *error = task->error;
    struct link_scope scope;

    *out = (struct query){ .is_blind_to_protected = !caller_sees_protected(caller) };
    TRY(filters_read_scope(task, caller, filters, &scope));
    TRY(error_blame(error, "state", read_state(task, last_value(filters, "state"), out)));
    TRY(error_blame(error, "health", read_health(task, last_value(filters, "health"), out)));
    TRY(read_words(task, last_value(filters, "q"), out));
    TRY(error_blame(error, "domain", read_domain(task, last_value(filters, "domain"), out)));
    TRY(error_blame(error, "host", read_host(task, last_value(filters, "host"), out)));
    reach_confine(caller, out, task->arena);
    if (scope.team.len > 0)
        require(task, out, term_range_exact(TERM_TEAM, scope.team, task->arena));
    if (scope.owner.len > 0)
        require(task, out, term_range_exact(TERM_OWNER, scope.owner, task->arena));
    for (size_t i = 0; i < scope.tags.count; i++)
        require(task, out, term_range_exact(TERM_TAG, scope.tags.items[i], task->arena));
    return ST_OK;
}
