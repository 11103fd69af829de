/* entry.h: one link as a source describes it, and what becomes of it. */
#pragma once

#include "store/origins.h"
#include "transfer/formats/source.h"
#include "transfer/import/options.h"
#include "transfer/import/report.h"

enum { ROW_ENTRIES_MAX = 32 }; /* A link, and Bitly's custom links to it. */

enum outcome {
    OUTCOME_OPEN,
    OUTCOME_CREATED,
    OUTCOME_UPDATED,
    OUTCOME_UNCHANGED,
    OUTCOME_REJECTED,
    OUTCOME_VERIFIED,
    OUTCOME_DIFFERENT,
};

struct entry {
    struct row row;
    struct link link;           /* Without a code, it is known by its request_key. */
    struct slice host;          /* Of its short URL at the source; may be empty. */
    uint32_t other_host_digest; /* Of what the source's other files may have for that host. */
    struct slice site; /* The origin of targets that are only a path; empty if none may be. */
    struct slice former_code; /* What an earlier release took for its code, if that was wrong. */
    bool is_moved;            /* That host is not served, so the link goes to the default domain. */
    bool is_locked;           /* Disabled only because the source does not tell its password. */
    bool is_exact;            /* From a backup: link and origin are stored as they are. */
    bool is_rival;     /* Reimported after a collision, so it is no edit of the link that won. */
    bool was_garbled;  /* A cell was mended: see formats/mojibake.h. */
    bool may_be_echo;  /* Its counts may be those that this Runnel has given out. */
    bool ignores_case; /* The source is sure to find its code in any letter case. */
    struct slice short_url; /* As the source has it, if it does. */
    uint64_t given;         /* The set of columns that the source has a say in. */
    struct origin origin;
    struct slice warning;

    enum outcome outcome;
    struct slice message; /* Why it was rejected or differs, or else a second warning. */
    int64_t added_visits;
    int64_t stored_id; /* Of the link that was found under its key, or 0. */
    bool is_edited;    /* The link that was found has been changed. */
    bool is_behind;    /* --sync would change it. */
    bool is_uncounted; /* It has more clicks than its origin, which were left out. */
    bool is_limited;   /* The link that was found has max_visits. */
};

/* Fills out with the row's links, and returns their number, which is at least 1. One that cannot
 * be stored has the outcome OUTCOME_REJECTED. No database is asked. */
size_t entry_read(struct task *task, const struct import_options *options,
                  const struct source *source, struct row row,
                  struct entry out[static ROW_ENTRIES_MAX]);

/* Where a link is stored that has this code at that host of its source. */
struct link_key entry_key_at(struct task *task, struct slice host, struct slice code);

/* What stands between the host and the code in entry->short_url, decoded and without a final slash.
 * False if it has no short URL that ends in its code. */
bool entry_base_path(const struct entry *entry, struct arena *arena, struct slice *out);

/* What holds for links from any source. Each says in task->error why not. */
MUST_CHECK enum status entry_check_code(struct task *task, struct slice code);
MUST_CHECK enum status entry_read_target(struct task *task, struct slice raw, struct entry *entry);

/* The same for its rules, from JSON, and its further codes, from one on each line. */
MUST_CHECK enum status entry_read_rules(struct task *task, struct slice text, struct entry *entry);
MUST_CHECK enum status entry_read_further_codes(struct task *task, struct slice lines,
                                                struct entry *entry);

/* Adds to what is reported if the entry is stored. */
void entry_warn(struct task *task, struct entry *entry, const char *format, ...) PRINTF_LIKE(3);

/* Sets the outcome and the message. */
void entry_conclude(struct task *task, struct entry *entry, enum outcome outcome,
                    const char *format, ...) PRINTF_LIKE(4);

/* The same for a failure that task->error describes. */
void entry_reject(struct task *task, struct entry *entry);
