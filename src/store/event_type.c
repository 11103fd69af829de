#include "store/event_type.h"

#define AS_NAME(id, name) name,
static const char *const names[] = { EVENT_TYPES(AS_NAME) };

const char *event_type_name(enum event_type type)
{
    if (type == EVENT_TEST)
        return "webhook.test";
    return type >= 0 && type < EVENT_TYPE_COUNT ? names[type] : "unknown";
}

unsigned event_type_find(struct slice name)
{
    for (enum event_type type = 0; type < EVENT_TYPE_COUNT; type++)
        if (slice_is(name, names[type]))
            return EVENT_BIT(type);
    return 0;
}
