/* backup_form.h: the members of each type of line, for the files behind backup.h. */
#pragma once

#include "transfer/backup.h"

enum kind {
    TEXT, /* One line of up to max bytes. */
    TAGS, /* An array, for lines of text. */
    TIME,
    COUNT, /* Up to max. */
    FLAG,
    WIDE,    /* 64 bits, as a string: many readers of JSON round such numbers. */
    BYTES,   /* Up to max, in hex. */
    DIGEST,  /* A struct hash, in hex. */
    ROLLUPS, /* An array of [kind, value, count]. */
};

struct member {
    const char *name; /* NULL ends a list. */
    enum kind kind;
    size_t offset; /* In a struct backup_line. */
    int64_t max;
};

struct backup_form {
    const char *name;
    const struct member *members;
};

extern const struct backup_form backup_forms[LINE_TYPES];
