#include "base/json_scan.h"

#define SPACE " \t\r\n"
#define DIGITS "0123456789"

enum { NUMBER_MAX_BYTES = 64 };

/* These return what follows the token at, or NULL if there is none. */

static const char *skip_string(const char *at)
{
    for (at++; *(at += strcspn(at, "\"\\")) == '\\';)
        while (at[0] == '\\')
            at += at[1] != '\0' ? 2 : 1;
    return *at == '"' ? at + 1 : NULL;
}

static const char *skip_digits(const char *at)
{
    const size_t digits = strspn(at, DIGITS);

    return digits > 0 ? at + digits : NULL;
}

static const char *skip_number(const char *start)
{
    const char *at = start + (*start == '-');

    at = *at == '0' ? at + 1 : skip_digits(at);
    if (at && *at == '.')
        at = skip_digits(at + 1);
    if (at && (*at == 'e' || *at == 'E'))
        at = skip_digits(at + 1 + (at[1] == '+' || at[1] == '-'));
    return at && at - start <= NUMBER_MAX_BYTES && !skip_digits(at) ? at : NULL;
}

static const char *skip_token(const char *at)
{
    static const char *const words[] = { "true", "false", "null" };

    if (*at == '"')
        return skip_string(at);
    if (slice_has(SLICE("{}[]:,"), *at))
        return at + 1;
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (*at == words[i][0])
            return strncmp(at, words[i], strlen(words[i])) == 0 ? at + strlen(words[i]) : NULL;
    return skip_number(at);
}

static enum status malformed(struct slice text, const char *at, struct error *error)
{
    return error_set(error, ST_INVALID, "is not valid JSON: %s at byte %td",
                     *at == '"' ? "a string without an end" : "unexpected character",
                     at - text.ptr);
}

enum status json_scan(struct slice text, size_t items_max, struct error *error)
{
    /* No value takes more than five tokens: "name" : [ ] and a comma. */
    size_t tokens_left = 5 * items_max * JSON_ITEM_VALUES, values = 1, containers = 0;
    char previous = '\0';

    for (const char *at = text.ptr, *next; (at += strspn(at, SPACE)) < text.ptr + text.len;
         at = next) {
        const bool closes = *at == '}' || *at == ']';

        next = skip_token(at);
        if (!next || tokens_left-- == 0 || (closes && previous == ','))
            return malformed(text, at, error);
        values += !closes && (previous == '{' || previous == '[' || previous == ',');
        containers += *at == '{' || *at == '[';
        if (values > items_max * JSON_ITEM_VALUES)
            return error_set(error, ST_INVALID, "has more than %zu JSON values",
                             items_max * JSON_ITEM_VALUES);
        if (containers > items_max * JSON_ITEM_CONTAINERS)
            return error_set(error, ST_INVALID, "has more than %zu JSON objects and arrays",
                             items_max * JSON_ITEM_CONTAINERS);
        previous = *at;
    }
    return ST_OK;
}
