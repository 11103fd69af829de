#include "cli/arguments.h"

#include <ctype.h>
#include <string.h>

#include "base/text.h"

static size_t word_count(const struct command *command)
{
    return strchr(command->name, ' ') ? 2 : 1;
}

const struct command *arguments_find_command(struct slices words)
{
    const struct command *found = NULL;

    for (const struct command *const *command = commands; *command; command++) {
        struct slice second = slice_of((*command)->name), first = slice_cut(&second, ' ');
        if (words.count < word_count(*command) || !slice_equal(first, words.items[0]))
            continue;
        if (second.len > 0 && slice_equal(second, words.items[1]))
            return *command;
        if (second.len == 0)
            found = *command;
    }
    return found;
}

static const struct flag *find_flag(const struct flag *flags, struct slice name)
{
    for (; flags && flags->name; flags++)
        if (slice_is(name, flags->name))
            return flags;
    return NULL;
}

/* --name, --name VALUE or --name=VALUE. A flag belongs to the command named before it. */
static enum status read_flag(struct invocation *invocation, char ***next)
{
    const struct command *command = arguments_find_command(invocation->operands);
    const char *word = *(*next)++;
    struct slice value = slice_skip(slice_of(strcmp(word, "-h") == 0 ? "--help" : word), 2);
    const bool has_value = slice_has(value, '=');
    const struct slice name = slice_cut(&value, '=');
    const struct flag *flag = find_flag(command ? command->flags : NULL, name);
    struct error *error = invocation->task.error;

    if (!flag && !(flag = find_flag(common_flags, name)))
        return error_set(error, ST_INVALID, "unknown option %s; see `runnel %s%s--help`", word,
                         command ? command->name : "", command ? " " : "");
    if (has_value && !flag->argument)
        return error_set(error, ST_INVALID, "--%s takes no value", flag->name);
    if (!has_value && flag->argument && !**next)
        return error_set(error, ST_INVALID, "--%s needs a value: %s", flag->name, flag->argument);
    if (!has_value && flag->argument)
        value = slice_of(*(*next)++);
    invocation->given[invocation->given_count++] = (struct flag_value){ flag->name, value };
    return ST_OK;
}

/* In "ID [URL]" or "[WORD...]", brackets make one optional, and dots allow more. */
static enum status count_operands(const struct command *command, size_t given, struct error *error)
{
    size_t least = 0, most = 0;

    for (struct slice rest = slice_of(command->operands), word;
         slice_next_item(&rest, ' ', &word);) {
        least += !slice_starts(word, SLICE("["));
        most += slice_has(word, '.') ? given : 1;
    }
    if (given >= least && given <= most)
        return ST_OK;
    return error_set(error, ST_INVALID, "usage: runnel %s [OPTION...] %s", command->name,
                     command->operands ? command->operands : "");
}

enum status arguments_read(int argc, struct invocation *invocation, const struct command **out)
{
    struct slices *words = &invocation->operands;
    struct error *error = invocation->task.error;
    bool flags_ended = false;

    words->items = arena_new(invocation->task.arena, struct slice, (size_t)argc);
    invocation->given = arena_new(invocation->task.arena, struct flag_value, (size_t)argc);
    for (char **next = invocation->argv + 1; *next;) {
        if (flags_ended || (strncmp(*next, "--", 2) != 0 && strcmp(*next, "-h") != 0))
            words->items[words->count++] = slice_of(*next++);
        else if ((flags_ended = strcmp(*next, "--") == 0))
            next++;
        else
            TRY(read_flag(invocation, &next));
    }

    if (command_has(invocation, "help") || command_has(invocation, "version")) {
        *out = arguments_find_command((struct slices){ &SLICE("help"), 1 });
        return ST_OK;
    }
    const struct command *command = arguments_find_command(*words);
    if (words->count == 0)
        return error_set(error, ST_INVALID, "a command is needed; see `runnel --help`");
    if (!command)
        return error_set(error, ST_INVALID, "'%.*s%s%.*s' is not a command; see `runnel --help`",
                         SLICE_BRIEF(words->items[0]), words->count > 1 ? " " : "",
                         SLICE_BRIEF(words->items[1]));
    words->items += word_count(command);
    words->count -= word_count(command);
    *out = command;
    return count_operands(command, words->count, error);
}

/* The API's expireAt is --expire-at, and its tags are each a --tag. */
static const struct flag *flag_for(const struct command *command, const char *field,
                                   struct arena *arena)
{
    struct text name = text_in(arena);

    for (; *field; field++) {
        text_str(&name, isupper((unsigned char)*field) ? "-" : "");
        text_char(&name, (char)tolower((unsigned char)*field));
    }
    return find_flag(command->flags,
                     slice_is(text_slice(&name), "tags") ? SLICE("tag") : text_slice(&name));
}

enum status arguments_blame(const struct command *command, struct task *task, enum status status)
{
    struct error *error = task->error;
    const struct flag *flag = status != ST_OK ? flag_for(command, error->field, task->arena) : NULL;

    if (flag)
        error_set(error, status, "--%s%s", flag->name, error->detail + strlen(error->field));
    return status;
}
