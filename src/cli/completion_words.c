#include "cli/completion_words.h"

#include <string.h>

#include "base/text.h"

struct slices completion_first_words(struct arena *arena)
{
    struct slices words = { 0 };

    for (const struct command *const *command = commands; *command; command++) {
        const struct slice first = slice_until(slice_of((*command)->name), " ");
        bool is_new = true;

        for (size_t i = 0; i < words.count; i++)
            is_new &= !slice_equal(words.items[i], first);
        if (is_new)
            *arena_append(arena, &words) = first;
    }
    return words;
}

struct slices completion_second_words(struct slice first, struct arena *arena)
{
    struct slices words = { 0 };

    for (const struct command *const *command = commands; *command; command++) {
        struct slice rest = slice_of((*command)->name);

        if (slice_equal(slice_cut(&rest, ' '), first) && rest.len > 0)
            *arena_append(arena, &words) = rest;
    }
    return words;
}

struct slices completion_operands(const struct command *command, struct arena *arena)
{
    struct slice rest = slice_of(command->operands), word;
    struct slices words = { 0 };

    if (slice_is(rest, "[COMMAND...]"))
        return completion_first_words(arena);
    if (slice_has(rest, '|'))
        while (slice_next_item(&rest, '|', &word))
            *arena_append(arena, &words) = word;
    return words;
}

bool completion_is_path(const char *name)
{
    return name && (strstr(name, "FILE") || strstr(name, "ACCESS_LOG") || strstr(name, "SOCKET"));
}

const char *completion_join(struct slices words, struct arena *arena)
{
    struct text text = text_in(arena);

    for (size_t i = 0; i < words.count; i++) {
        text_str(&text, i > 0 ? " " : "");
        text_add(&text, words.items[i]);
    }
    return text_slice(&text).ptr;
}
