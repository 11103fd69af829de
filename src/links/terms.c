#include "links/terms.h"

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

/* People search for a name as they read it, and the host filter for it as it is stored. */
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

static void add_target(struct text *terms, struct slice target)
{
    const struct slice host = url_host_of(target);
    struct slice rest = target;

    if (host.len > 0)
        rest = slice_skip(target, (size_t)(host.ptr - target.ptr) + host.len);
    else
        slice_cut(&rest, ':');

    add_host(terms, link_host_tail(host));
    add_words(terms, text_decoded(terms->arena, rest), TARGET_WORDS_MAX);
}

struct slice terms_of(const struct link *link, struct arena *arena)
{
    struct text terms = text_in(arena);

    text_char(&terms, '\n');
    add_properties(&terms, link);
    FOR_LINK_FIELDS (field, SEARCHED)
        add_words(&terms, field_text(link, field), FIELD_WORDS_MAX);
    text_char(&terms, '\n');
    add_target(&terms, link->target);
    return text_slice(&terms);
}

/* Counts the runs of ASCII letters and digits, and every other character as if it were a word. */
static size_t estimate_words(struct slice text, size_t limit)
{
    size_t words = 0;
    bool was_in_run = false;

    for (size_t i = 0; i < text.len && words < limit; i++) {
        const unsigned char byte = (unsigned char)text.ptr[i];
        const bool in_run = isalnum(byte);

        words += (in_run && !was_in_run) || byte >= 0xc0;
        was_in_run = in_run;
    }
    return words;
}

size_t terms_estimate(const struct link *link)
{
    const struct slice host = link_host_tail(url_host_of(link->target));
    size_t terms = slice_count(link->tags, '\n');

    FOR_LINK_FIELDS (field, SEARCHED)
        terms += estimate_words(field_text(link, field), FIELD_WORDS_MAX);
    return terms + estimate_words(link->target, estimate_words(host, SIZE_MAX) + TARGET_WORDS_MAX);
}
