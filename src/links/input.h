/* input.h: reads a caller's JSON into a link, as the table of fields allows. */
#pragma once

#include "base/json.h"
#include "links/caller.h"

enum link_input_use { FOR_CREATION, FOR_EDIT };

/* Sets the fields that members names; null clears one. A failure names its field. A password is
 * hashed here, which takes a while. */
MUST_CHECK enum status link_input_read(struct task *task, const struct caller *caller,
                                       enum link_input_use use, json_object *members,
                                       struct link *link);

/* Finds what would be wrong with members in an edit of any link. */
MUST_CHECK enum status link_input_check(struct task *task, const struct caller *caller,
                                        json_object *members);

/* Checks rules as a caller's, and gives the text to store. */
MUST_CHECK enum status link_read_rules(struct task *task, json_object *value, struct slice *out);

/* *out is empty for public. */
MUST_CHECK enum status link_parse_access(struct slice text, struct error *error, struct slice *out);
