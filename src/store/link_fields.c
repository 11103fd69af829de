#include "store/link_fields.h"

#define AS_INPUT(id, kind, name, max, traits, help) \
    { name, KIND_##kind, 0, max, SETTABLE | (traits), NULL, help },

const struct field link_fields[FIELD_COUNT] = { LINK_COLUMNS(AS_LINK_FIELD) LINK_INPUTS(AS_INPUT) };

bool link_field_accepts(const struct field *field, struct slice text)
{
    for (struct slice line; text.len > 0; text = slice_skip(text, line.len + 1))
        if (!slice_is_printable(line =
                                    slice_until(text, field->traits & MULTILINE ? "\t\r\n" : "")))
            return false;
    return true;
}
