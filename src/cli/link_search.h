/* link_search.h: what the commands that take a list's filters share. */
#pragma once

#include "cli/command.h"

/* clang-format off */
#define FILTER_FLAGS                                                                        \
    { "q", "WORDS", "Each starts a code, or a word of the title, tags, notes or target." }, \
    { "tag", "TAG", "Links with this tag. May be repeated." },                              \
    { "owner", "NAME", "Links of this owner." },                                            \
    { "team", "NAME", "Links of this team." },                                              \
    { "domain", "HOST", "Links on this domain." },                                          \
    { "host", "HOST", "Links that lead to this host or its subdomains." },                  \
    { "state", "STATE", "active, scheduled, expired, exhausted, disabled or deleted." },    \
    { "health", "HEALTH", "ok, broken or unknown." }
/* clang-format on */

/* Prints an array of links as a table. */
void link_search_print(struct arena *arena, json_object *links);
