/* completion.c: the command that prints a shell's completion script. A script is a table, which is
 * printed here and is the same for both shells, and then that shell's own code to read it. So
 * completing runs no program, and reads no settings. */
#include <stdio.h>

#include "base/embed.h"
#include "base/text.h"
#include "cli/arguments.h"
#include "cli/completion_words.h"

EMBED(bash_code, "cli/completion.bash")
EMBED(zsh_code, "cli/completion.zsh")

/* Prints one quoted item of an array, "LEADname:help", which is the form that zsh describes. */
static void print_item(const char *lead, struct slice name, const char *help)
{
    printf("\n            '%s%.*s:", lead, SLICE_ARG(name));
    for (; *help; help++)
        if (*help == '\'')
            fputs("'\\''", stdout);
        else
            putchar(*help);
    putchar('\'');
}

static void print_flags(const struct flag *flags)
{
    fputs("        flags+=(", stdout);
    for (const struct flag *flag = flags; flag->name; flag++)
        print_item("--", slice_of(flag->name), flag->help);
    fputs(")\n        value_flags+='", stdout);
    for (const struct flag *flag = flags; flag->name; flag++)
        if (flag->argument)
            printf("--%s ", flag->name);
    fputs("'\n        path_flags+='", stdout);
    for (const struct flag *flag = flags; flag->name; flag++)
        if (completion_is_path(flag->argument))
            printf("--%s ", flag->name);
    puts("'");
}

/* A word that only starts commands' names is described by the words that can follow it. */
static const char *describe(struct slice first, const struct slice *second, struct arena *arena)
{
    struct slice name[] = { first, second ? *second : SLICE("") };
    const struct command *command = arguments_find_command((struct slices){ name, COUNT_OF(name) });

    return command ? command->summary
                   : completion_join(completion_second_words(first, arena), arena);
}

/* These are second words if first is given. */
static void print_choices(const struct slice *first, struct slices words, struct arena *arena)
{
    fputs("        choices+=(", stdout);
    for (const struct slice *word = words.items; word < words.items + words.count; word++)
        print_item("", *word, first ? describe(*first, word, arena) : describe(*word, NULL, arena));
    puts(")");
}

static void print_command(const struct command *command, struct arena *arena)
{
    const struct slices operands = completion_operands(command, arena);

    print_flags(arguments_flags(command, arena));
    if (operands.count > 0)
        print_choices(NULL, operands, arena);
    if (completion_is_path(command->operands))
        puts("        takes_path=yes");
}

static void print_first_word(struct slice first, struct arena *arena)
{
    const struct command *command = arguments_find_command((struct slices){ &first, 1 });
    const struct slices second_words = completion_second_words(first, arena);

    printf("    '%.*s')\n", SLICE_ARG(first));
    if (command)
        print_command(command, arena);
    if (second_words.count > 0)
        print_choices(&first, second_words, arena);
    puts("        ;;");
}

static void print_table(struct arena *arena)
{
    const struct slices first_words = completion_first_words(arena);

    puts(
        "# Printed by `runnel completion`.\n\n"
        "# Adds what may follow a command's name, or the start of one. Fails for any other words.\n"
        "_runnel_table() {\n    case $1 in\n    '')");
    print_flags(common_flags);
    print_choices(NULL, first_words, arena);
    puts("        ;;");
    for (size_t i = 0; i < first_words.count; i++)
        print_first_word(first_words.items[i], arena);
    for (const struct command *const *command = commands; *command; command++) {
        if (!slice_has(slice_of((*command)->name), ' '))
            continue;
        printf("    '%s')\n", (*command)->name);
        print_command(*command, arena);
        puts("        ;;");
    }
    puts("    *) return 1 ;;\n    esac\n}\n");
}

static enum status run(struct invocation *invocation)
{
    const struct slice shell = invocation->operands.items[0];
    const bool is_zsh = slice_is(shell, "zsh");

    if (!is_zsh && !slice_is(shell, "bash"))
        return error_set(invocation->task.error, ST_INVALID,
                         "there is completion for bash and zsh, but not for '%.*s'",
                         SLICE_BRIEF(shell));
    puts(is_zsh ? "#compdef runnel" : "# shellcheck shell=bash");
    print_table(invocation->task.arena);
    fputs((is_zsh ? zsh_code() : bash_code()).ptr, stdout);
    return ST_OK;
}

const struct command completion_command = {
    .name = "completion",
    .operands = "bash|zsh",
    .summary = "Print the script with which a shell completes commands and options.",
    .needs = NEEDS_NOTHING,
    .run = run,
};
