#include "links/code.h"

#include <sodium.h>
#include <unictype.h>
#include <unistr.h>

#include "base/text.h"
#include "url/url.h"

enum { DIGITS_OF_64_BITS = 11 }; /* In base 62. */

static const struct slice reserved_names[] = {
    SLICE("api"),         SLICE("admin"),        SLICE("healthz"),        SLICE("readyz"),
    SLICE("metrics"),     SLICE("leaky-bucket"), SLICE("yourls-api.php"), SLICE("robots.txt"),
    SLICE("favicon.ico"), SLICE(".well-known"),
};

bool code_is_well_formed(struct slice code)
{
    return code.len > 0 && code.len <= CODE_MAX_BYTES && slice_is_printable(code) &&
           url_segments_are_clean(code);
}

bool code_is_reserved(struct slice code)
{
    struct slice first = slice_cut(&code, '/');

    for (size_t i = 0; i < COUNT_OF(reserved_names); i++)
        if (slice_equal(first, reserved_names[i]))
            return true;
    return false;
}

enum status code_check_alias(struct slice alias, struct error *error)
{
    if (code_is_reserved(alias))
        return error_set(error, ST_INVALID, "'%.*s' is reserved", SLICE_ARG(alias));
    if (!slice_is_alnum(alias, "-_."))
        return error_set(error, ST_INVALID, "may hold only ASCII letters, digits, -, _ and .");
    if (slice_starts(alias, SLICE(".")) || slice_ends(alias, SLICE(".")))
        return error_set(error, ST_INVALID, "must not start or end with a dot");
    if (alias.len == 0 || alias.len > ALIAS_MAX_BYTES)
        return error_set(error, ST_INVALID, "must have 1 to %d characters", ALIAS_MAX_BYTES);
    return ST_OK;
}

/* Beyond ASCII, Unicode knows the punctuation of every script. A space comes along when a link is
 * copied out of a sentence, and an invisible mark when that runs from right to left. */
static bool may_follow_link(ucs4_t character)
{
    if (character < 0x80)
        return slice_has(SLICE(".,;:!?/)]}>\"'`* "), (char)character);
    return uc_is_general_category_withtable(character, UC_CATEGORY_MASK_P | UC_CATEGORY_MASK_Z |
                                                           UC_CATEGORY_MASK_Cf);
}

bool code_trim(struct slice *code)
{
    if (code->len == 0)
        return false;

    const uint8_t *start = (const uint8_t *)code->ptr;
    ucs4_t character;
    const uint8_t *last = u8_prev(&character, start + code->len, start);
    if (!last || !may_follow_link(character))
        return false;
    code->len = (size_t)(last - start);
    return true;
}

struct slice code_encode(uint64_t number, struct slice alphabet, size_t length, struct arena *arena)
{
    struct text code = text_in(arena);
    size_t needed = 1;

    for (uint64_t left = number; left >= alphabet.len; left /= alphabet.len)
        needed++;

    char *digits = text_extend(&code, needed > length ? needed : length);
    for (size_t at = code.len; at > 0; number /= alphabet.len)
        digits[--at] = alphabet.ptr[number % alphabet.len];
    return text_slice(&code);
}

/* Not randombytes_uniform, which costs a system call for each character. */
struct slice code_random(size_t length, struct slice alphabet, struct arena *arena)
{
    const size_t unbiased_below = 256 - 256 % alphabet.len;
    struct text code = text_in(arena);

    while (code.len < length) {
        uint8_t bytes[32];
        randombytes_buf(bytes, sizeof bytes);
        for (size_t i = 0; i < sizeof bytes && code.len < length; i++)
            if (bytes[i] < unbiased_below)
                text_char(&code, alphabet.ptr[bytes[i] % alphabet.len]);
    }
    return text_slice(&code);
}

static struct slice random_candidate(size_t length, struct slice alphabet, struct arena *arena)
{
    uint64_t number;

    if (length != DIGITS_OF_64_BITS || !slice_equal(alphabet, BASE62))
        return code_random(length, alphabet, arena);
    randombytes_buf(&number, sizeof number);
    return code_encode(number, alphabet, length, arena);
}

struct slice code_generate(const struct settings *settings, struct arena *arena)
{
    struct slice code;

    do
        code = random_candidate((size_t)settings->id_length, settings->id_alphabet, arena);
    while (code_is_reserved(code));
    return code;
}
