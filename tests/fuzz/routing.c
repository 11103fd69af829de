/* routing.c: rules, and the parts of a request that choose a link and its destination. */
#include "base/spelling.h"
#include "fuzz.h"
#include "links/alias.h"
#include "links/candidates.h"
#include "routing/rules_json.h"
#include "url/forward.h"
#include "visitor/language.h"

static bool lies_within(struct slice part, struct slice whole)
{
    return part.len == 0 || (part.ptr >= whole.ptr && part.ptr + part.len <= whole.ptr + whole.len);
}

/* Returns how many URLs the rules have. A visitor is sent to one of those, or to the fallback. */
static size_t check_destination(struct rules rules, struct arena *arena)
{
    struct visitor visitor = { .unix_ms = 1,
                               .agent = { false, 20, 4, 4 },
                               .country = { "DE" },
                               .referrer = SLICE("m.a.example"),
                               .language = SLICE("de-CH"),
                               .lot = rules.bytes.len };
    size_t count = 0;

    form_add_encoded(&visitor.query, SLICE("a=b&c"), arena);

    const struct slice url = rules_destination(rules, &visitor, 1, (struct slice){ 0 });
    bool is_listed = !url.ptr;
    for (struct rule_targets targets = rules_targets(rules); rule_targets_next(&targets); count++) {
        INSIST(lies_within(targets.url, rules.bytes));
        is_listed |= targets.url.ptr == url.ptr && targets.url.len == url.len;
    }
    INSIST(is_listed);
    return count;
}

struct target_count {
    struct arena *arena;
    struct error *error;
    size_t count;
};

static enum status count_target(void *context, struct slice raw, struct slice *out)
{
    struct target_count *targets = context;
    struct url url;

    TRY(url_parse(raw, targets->arena, targets->error, &url));
    targets->count++;
    *out = url.text;
    return ST_OK;
}

void fuzz_rules(struct slice input, struct arena *arena)
{
    struct error error = { 0 };
    struct target_count targets = { arena, &error, 0 };
    const struct target_reader reader = { count_target, &targets };
    struct slice stored, again;
    json_object *json;

    check_destination(rules_compile(input, arena), arena);
    if (!accepted(json_parse(input, RULES_JSON_ITEMS, arena, &error, &json), &error) ||
        !accepted(rules_read(json, reader, arena, &error, &stored), &error) || stored.len == 0)
        return;

    const struct rules rules = rules_compile(stored, arena);
    INSIST(stored.len <= RULES_MAX_BYTES && rules.bytes.len <= RULES_MAX_BYTES);
    INSIST(check_destination(rules, arena) == targets.count);
    INSIST(json_parse(stored, RULES_JSON_ITEMS, arena, &error, &json) == ST_OK);
    INSIST(rules_read(json, reader, arena, &error, &again) == ST_OK && slice_equal(again, stored));
}

void fuzz_compiled_rules(struct slice input, struct arena *arena)
{
    INSIST(check_destination((struct rules){ input }, arena) <= input.len / 2);
}

void fuzz_language(struct slice input, struct arena *arena)
{
    const struct slice tag = language_preferred(input);

    INSIST(!language_is_tag(input) || slice_equal(tag, input));
    if (tag.len == 0)
        return;
    INSIST(lies_within(tag, input) && language_is_tag(tag) && fits_header(tag));
    INSIST(language_covers(slice_until(tag, "-"), tag));
    INSIST(slice_equal_nocase(language_preferred(text_lower(arena, input)), tag));
}

static size_t count_after_path(struct slice url, char delimiter)
{
    return slice_count(slice_skip(url, slice_until(url, "?#").len), delimiter);
}

/* url_parse refuses com.example:123 as a typing mistake, but to a browser it is an app's URL. */
static struct slice with_plain_scheme(struct slice url, const struct url *target,
                                      struct arena *arena)
{
    const struct slice rest = slice_skip(url, target->scheme.len);

    return target->host.len > 0 ? url : text_format(arena, "a%.*s", SLICE_ARG(rest));
}

static void check_forwarded(const struct url *target, struct slice rest, struct arena *arena)
{
    const struct slice result = forward_path(target->text, (struct path_rest){ rest, rest }, arena);
    const struct slice start = slice_until(target->text, "{?#");
    struct error error;
    struct url url;

    if (result.len > URL_MAX_BYTES)
        return;
    INSIST(fits_header(result) && slice_starts(result, start));

    const struct slice plain = with_plain_scheme(result, target, arena);
    INSIST(url_parse(plain, arena, &error, &url) == ST_OK && slice_equal(url.text, plain));
    INSIST(slice_equal(url.host, target->host) && slice_equal(url.port, target->port));
    for (const char *delimiter = "?&=;#"; *delimiter; delimiter++)
        INSIST(count_after_path(result, *delimiter) == count_after_path(target->text, *delimiter));
}

/* The input is a target, a line break, and the path of a request. */
void fuzz_forward(struct slice input, struct arena *arena)
{
    const struct slice raw = slice_cut(&input, '\n');
    struct candidates candidates = candidates_of(slice_skip(url_clean_path(input, arena), 1));
    struct error error;
    struct url target;

    if (url_parse(raw, arena, &error, &target) != ST_OK || !forward_accepts(target.text))
        return;
    for (size_t prefixes = 0; candidates_next(&candidates);) {
        const struct slice rest = candidates_rest(&candidates);
        const struct slice below =
            forward_path(SLICE("a:/b"), (struct path_rest){ rest, rest }, arena);

        prefixes += candidates.is_prefix;
        INSIST(prefixes <= ALIAS_MAX_SEGMENTS && url_segments_are_clean(rest));
        INSIST(slice_equal(slice_skip(url_clean_path(below, arena), strlen("/a:/b/")), rest));
        check_forwarded(&target, rest, arena);
    }

    const struct slice replaced = forward_query_replacing(target.text, input, arena);
    INSIST(fits_header(replaced) && slice_starts(replaced, slice_until(target.text, "?#")));
    INSIST(slice_count(replaced, '#') == slice_count(target.text, '#'));
}

void fuzz_alias(struct slice input, struct arena *arena)
{
    const struct slice folded = spelling_of(input, SPELLING_FOLDED, arena);
    struct error error = { 0 };
    struct slice alias, again;

    if (!accepted(alias_parse(input, arena, &error, &alias), &error))
        return;
    INSIST(alias_parse(alias, arena, &error, &again) == ST_OK && slice_equal(again, alias));
    INSIST(folded.len > 0 && slice_equal(spelling_of(alias, SPELLING_FOLDED, arena), folded));

    /* A request finds it, both alone and with a path after it. */
    struct candidates alone = candidates_of(alias);
    struct candidates above = candidates_of(text_format(arena, "%.*s/x", SLICE_ARG(alias)));
    INSIST(candidates_next(&alone) && slice_equal(alone.code, alias));
    while (!slice_equal(above.code, alias))
        INSIST(candidates_next(&above));
}

void fuzz_pasted_host(struct slice input, struct arena *arena)
{
    struct error error = { 0 };
    struct slice host, again;
    struct url url;

    if (!accepted(url_parse_pasted_host(input, arena, &error, &host), &error))
        return;
    INSIST(host.len > 0 && fits_header(host) && url_host_is_plain(host));
    INSIST(url_parse_pasted_host(host, arena, &error, &again) == ST_OK && slice_equal(again, host));

    /* Pasting a web address blocks that address. */
    if (slice_starts(input, SLICE("http://")) && url_parse(input, arena, &error, &url) == ST_OK)
        INSIST(url_hosts_cover((struct slices){ &host, 1 }, url.host));
}
