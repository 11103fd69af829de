#include "search/terms.h"

#include <ctype.h>
#include <idn2.h>
#include <inttypes.h>
#include <string.h>
#include <unicase.h>
#include <unictype.h>
#include <uninorm.h>
#include <unistr.h>

#include "url/url.h"

struct word {
    char bytes[WORD_MAX_BYTES];
    size_t len;
    bool full;
};

static bool is_word_character(ucs4_t character)
{
    if (character < 0x80)
        return isalnum((int)character);
    return uc_is_general_category_withtable(character, UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M |
                                                           UC_CATEGORY_MASK_N);
}

static bool is_accent(ucs4_t character)
{
    return character >= 0x300 && character <= 0x36f;
}

/* By way of upper case, so that both forms of sigma become one. */
static ucs4_t folded(ucs4_t character)
{
    ucs4_t parts[UC_DECOMPOSITION_MAX_LENGTH];

    if (character < 0x80)
        return (ucs4_t)tolower((int)character);
    while (uc_canonical_decomposition(character, parts) == 2 && is_accent(parts[1]))
        character = parts[0];
    return uc_tolower(uc_toupper(character));
}

static void word_add(struct word *word, ucs4_t character)
{
    const int room = word->full ? 0 : (int)(WORD_MAX_BYTES - word->len);
    const int bytes = u8_uctomb((uint8_t *)word->bytes + word->len, folded(character), room);

    if (bytes > 0)
        word->len += (size_t)bytes;
    else
        word->full = true;
}

static bool next_word(struct slice *rest, struct word *word)
{
    *word = (struct word){ .len = 0 };
    while (rest->len > 0) {
        ucs4_t character;
        const int bytes = u8_mbtouc(&character, (const uint8_t *)rest->ptr, rest->len);
        const bool in_word = is_word_character(character);
        const bool alone = in_word && uc_is_property_ideographic(character);

        if (word->len > 0 && (alone || !in_word))
            break;
        *rest = slice_skip(*rest, (size_t)bytes);
        if (in_word && !is_accent(character))
            word_add(word, character);
        if (alone)
            break;
    }
    return word->len > 0;
}

struct slices terms_words(struct slice text, struct arena *arena)
{
    struct slices words = { arena_new(arena, struct slice, text.len), 0 };

    for (struct word word; next_word(&text, &word);)
        words.items[words.count++] = arena_copy(arena, (struct slice){ word.bytes, word.len });
    return words;
}

struct slice terms_timed(const char *marker, int64_t unix_ms, struct arena *arena)
{
    return text_format(arena, "%s%012" PRIx64, marker, (uint64_t)(unix_ms < 0 ? 0 : unix_ms));
}

/* False if terms has it already. */
static bool add_term(struct text *terms, const char *sign, struct slice term)
{
    const size_t before = terms->len;

    text_str(terms, sign);
    text_add(terms, term);
    text_char(terms, '\n');
    if (!memmem(terms->ptr, before, terms->ptr + before - 1, terms->len - before + 1))
        return true;
    terms->len = before;
    return false;
}

static void add_words(struct text *terms, struct slice text, size_t limit)
{
    for (struct word word; limit > 0 && next_word(&text, &word);)
        if (add_term(terms, "", (struct slice){ word.bytes, word.len }))
            limit--;
}

static void add_properties(struct text *terms, const struct link *link)
{
    for (struct slice rest = link->tags; rest.len > 0;)
        add_term(terms, TERM_TAG, slice_cut(&rest, '\n'));
    if (link->key.domain.len > 0)
        add_term(terms, TERM_DOMAIN, link->key.domain);
    if (link->disabled)
        add_term(terms, "", SLICE(TERM_DISABLED));
    if (link->deleted)
        add_term(terms, "", SLICE(TERM_DELETED));
    if (link->max_visits != 0)
        add_term(terms, "", SLICE(TERM_MAX_VISITS));
    if (link->expire_ms != 0)
        add_term(terms, "", terms_timed(TERM_EXPIRES, link->expire_ms, terms->arena));
    if (link->valid_from_ms != 0)
        add_term(terms, "", terms_timed(TERM_VALID_FROM, link->valid_from_ms, terms->arena));
}

static struct slice host_tail(struct slice host)
{
    host = url_host_undotted(host);
    return slice_skip(host, host.len > HOST_MAX_BYTES ? host.len - HOST_MAX_BYTES : 0);
}

struct slice terms_host(struct slice host, struct arena *arena)
{
    char *reversed = arena_take(arena, host.len + 1);

    reversed[0] = '.'; /* For an empty last label. */
    for (struct slice rest = host; rest.len > 0;) {
        const size_t end = rest.len;
        const struct slice label = slice_cut(&rest, '.');

        memcpy(reversed + end - label.len, label.ptr, label.len);
        reversed[end] = '.';
    }
    return (struct slice){ reversed, host.len + 1 };
}

/* People search for a name as they read it, and paste it as it is stored. */
static void add_host(struct text *terms, struct slice host)
{
    const char *stored = arena_copy(terms->arena, host).ptr;
    char *readable;

    add_words(terms, host, SIZE_MAX);
    if (strstr(stored, "xn--") && idn2_to_unicode_8z8z(stored, &readable, 0) == IDN2_OK) {
        add_words(terms, slice_of(readable), SIZE_MAX);
        idn2_free(readable);
    }
}

static void add_host_term(struct text *terms, struct slice target)
{
    const struct slice host = host_tail(url_host_of(target));

    if (host.len > 0)
        add_term(terms, TERM_HOST, terms_host(host, terms->arena));
}

static void add_rules(struct text *terms, struct rules rules)
{
    for (struct rule_targets targets = rules_targets(rules); rule_targets_next(&targets);) {
        struct slice rest = targets.url;

        slice_cut(&rest, ':');
        add_words(terms, text_decoded(terms->arena, rest), RULE_WORDS_MAX);
        add_host_term(terms, targets.url);
    }
}

static void add_target(struct text *terms, struct slice target)
{
    const struct slice host = url_host_of(target);
    struct slice rest = target;

    if (host.len > 0)
        rest = slice_skip(target, (size_t)(host.ptr - target.ptr) + host.len);
    else
        slice_cut(&rest, ':');

    add_host(terms, host_tail(host));
    add_words(terms, text_decoded(terms->arena, rest), TARGET_WORDS_MAX);
}

static struct text terms_beside_target(const struct link *link, struct arena *arena)
{
    struct text terms = text_in(arena);

    text_char(&terms, '\n');
    add_properties(&terms, link);
    FOR_LINK_FIELDS (field, SEARCHED)
        add_words(&terms, field_text(link, field), FIELD_WORDS_MAX);
    return terms;
}

static void protect_from(struct text *terms, size_t start)
{
    struct slice rest = arena_copy(terms->arena, slice_skip(text_slice(terms), start));

    terms->len = start;
    for (struct slice term; slice_next_line(&rest, &term);) {
        text_add(terms, term);
        text_add(terms, SLICE(TERM_PROTECTED "\n"));
    }
}

struct slice terms_of(const struct link *link, struct arena *arena)
{
    struct text terms = terms_beside_target(link, arena);

    add_words(&terms, link->tags, TAG_WORDS_MAX);
    add_term(&terms, TERM_CODE, link->key.code);
    for (struct slice rest = link->further_codes, code; slice_next_line(&rest, &code);)
        add_term(&terms, TERM_CODE, code);
    if (link->owner.len > 0)
        add_term(&terms, TERM_OWNER, link->owner);
    if (link->team.len > 0)
        add_term(&terms, TERM_TEAM, link->team);
    if (link->health.len > 0)
        add_term(&terms, TERM_HEALTH, link->health);

    const size_t target_start = terms.len;
    add_target(&terms, link->target);
    add_host_term(&terms, link->target);
    add_rules(&terms, rules_compile(link->rules, arena));
    if (link->password_hash.len > 0)
        protect_from(&terms, target_start);
    return text_slice(&terms);
}

/* There an empty line sets apart the terms that only the target has. */
void terms_set_old_fields(struct link *link, struct arena *arena)
{
    struct text terms = terms_beside_target(link, arena);

    text_char(&terms, '\n');
    add_target(&terms, link->target);
    link->old_terms = text_slice(&terms);
    link->old_host = host_tail(url_host_of(link->target));
}
