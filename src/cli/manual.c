#include "cli/manual.h"

#include <stdio.h>

#include "cli/arguments.h"

static const char opening[] =
    ".TH RUNNEL 1 \"\" \"Runnel " PACKAGE_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "runnel \\- URL shortener with a leaky-bucket rate limiter\n"
    ".SH SYNOPSIS\n"
    ".B runnel\n"
    ".I command\n"
    ".RI [ options ]\n"
    ".RI [ operands ]\n"
    ".SH DESCRIPTION\n"
    "Runnel serves short links as a FastCGI application, from MariaDB and memcached.\n"
    "Its commands act as an admin, through the same code as the API,\n"
    "and what they change is in force when they return.\n"
    ".PP\n"
    "Started with no arguments and a listening socket as standard input,\n"
    "as mod_fcgid and spawn-fcgi do, it is a single worker.\n"
    ".SH OPTIONS\n"
    "Every command takes these.\n";

static const char closing[] = ".SH ENVIRONMENT\n"
                              ".TP\n"
                              ".B RUNNEL_CONFIG\n"
                              "The configuration file, unless \\fB\\-\\-config\\fR names one.\n"
                              ".TP\n"
                              ".BI RUNNEL_ NAME\n"
                              "Overrides the setting of that name, as in RUNNEL_BASE_URL.\n"
                              ".SH FILES\n"
                              ".TP\n"
                              ".I /etc/runnel/runnel.conf\n"
                              "The configuration, with every setting described.\n"
                              ".TP\n"
                              ".I /usr/share/doc/runnel/docs/README.md\n"
                              "The index of the manual, which explains each task with examples.\n"
                              ".SH EXIT STATUS\n"
                              ".TP\n"
                              ".B 0\n"
                              "Success.\n"
                              ".TP\n"
                              ".B 1\n"
                              "The command failed: no such link, an alias in use, no database.\n"
                              ".TP\n"
                              ".B 2\n"
                              "The command line, the configuration or the input is wrong.\n"
                              ".SH EXAMPLES\n"
                              ".EX\n"
                              "runnel key create \\-\\-owner alice \\-\\-role author\n"
                              "runnel link create https://example.com/spring \\-\\-alias sale\n"
                              "runnel link list \\-\\-host example.com \\-\\-json\n"
                              ".EE\n";

/* Leaves nothing that roff would read as markup, or set as a character that cannot be typed. */
static void print_escaped(const char *text)
{
    if (*text == '.')
        fputs("\\&", stdout);
    for (; *text; text++) {
        if (*text == '\\')
            fputs("\\e", stdout);
        else if (*text == '-')
            fputs("\\-", stdout);
        else if (*text == '\'')
            fputs("\\(aq", stdout);
        else if (*text == '"')
            fputs("\\(dq", stdout);
        else
            putchar(*text);
    }
}

static void print_entry(const char *lead, const char *name, const char *operands, const char *help)
{
    fputs(lead, stdout);
    print_escaped(name);
    if (operands) {
        fputs(" \\fI", stdout);
        print_escaped(operands);
    }
    fputs("\\fR\n", stdout);
    print_escaped(help);
    putchar('\n');
}

static void print_flags(const struct flag *flags)
{
    for (const struct flag *flag = flags; flag->name; flag++)
        print_entry(".TP\n\\fB\\-\\-", flag->name, flag->argument, flag->help);
}

void manual_print(struct arena *arena)
{
    fputs(opening, stdout);
    print_flags(common_flags);
    puts(".SH COMMANDS");
    for (const struct command *const *row = commands; *row; row++) {
        const struct command *command = *row;

        print_entry(".SS \\fBrunnel ", command->name, command->operands, command->summary);
        print_flags(arguments_flags(command, arena));
    }
    fputs(closing, stdout);
}
